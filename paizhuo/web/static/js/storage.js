// localStorage access: the settings, and this browser's seat token for each table.

const MAX_SEAT_TOKENS = 100;
const DEFAULT_SETTINGS = {
  language: navigator.language.startsWith("zh") ? "zh" : "en",
  name: "",
  agent: "net",
  pace: "normal",
  counter: true,
  autoPass: true,
  sound: true,
  speech: true,
  columns: true,
  arranged: false,
  turn_seconds: 30,
  "rules.doudizhu": { options: ["rob", "double"] },
  "rules.guandan": { options: [], level: "2", single_round: false },
  locks: {},
  seats: {},
};

export function loadSetting(name) {
  return JSON.parse(localStorage.getItem(`paizhuo.${name}`)) ?? DEFAULT_SETTINGS[name];
}

export function saveSetting(name, value) {
  localStorage.setItem(`paizhuo.${name}`, JSON.stringify(value));
}

export function saveSeatToken({ table, token }) {
  saveSetting(
    "seats",
    Object.fromEntries([...Object.entries(loadSetting("seats")), [table, token]].slice(-MAX_SEAT_TOKENS)),
  );
}

export function deleteSeatToken(table) {
  saveSetting("seats", Object.fromEntries(Object.entries(loadSetting("seats")).filter(([id]) => id !== table)));
}

/** Create a seat token. With it, a request for a table or a seat can be repeated with one effect. */
export function createSeatToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
