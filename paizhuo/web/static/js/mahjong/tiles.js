// Mahjong tile rendering. Tile names are in MPSZ notation: 1m to 9s and 1z to 7z, with 0 for a red five.

import { html, svg } from "../dom.js";
import { translate } from "../language.js";

export const SUITS = ["m", "p", "s", "z"];
const NUMERALS = "一二三四五六七八九";
const HONORS = "東南西北白發中";
const COLOR_CLASSES = { b: "blue", g: "green", r: "red" };

const createMarkRow = (y, colors, ...xs) => xs.map((x, index) => [x, y, colors[index]]);
// A tile face is 60 by 80 units. Each rank has [mark size, marks], and each mark is [x, y, color, optional angle].
const DOT_LAYOUTS = [
  [22, [[30, 40, "g"]]],
  [
    13,
    [
      [30, 23, "g"],
      [30, 57, "b"],
    ],
  ],
  [
    10.5,
    [
      [16, 18, "b"],
      [30, 40, "r"],
      [44, 62, "g"],
    ],
  ],
  [10.5, [...createMarkRow(24, "bg", 17, 43), ...createMarkRow(56, "gb", 17, 43)]],
  [9.5, [...createMarkRow(19, "bg", 16, 44), [30, 40, "r"], ...createMarkRow(61, "gb", 16, 44)]],
  [9, [...createMarkRow(16, "gg", 19, 41), ...createMarkRow(44, "rr", 19, 41), ...createMarkRow(64, "rr", 19, 41)]],
  [
    7.7,
    [
      [13, 13, "g"],
      [30, 21, "g"],
      [47, 29, "g"],
      ...createMarkRow(50, "rr", 20, 40),
      ...createMarkRow(67, "rr", 20, 40),
    ],
  ],
  [8, [13, 31, 49, 67].flatMap((y) => createMarkRow(y, "bb", 20, 40))],
  [
    8,
    [
      ...createMarkRow(18, "bbb", 13, 30, 47),
      ...createMarkRow(40, "rrr", 13, 30, 47),
      ...createMarkRow(62, "ggg", 13, 30, 47),
    ],
  ],
];
const BAMBOO_LAYOUTS = [
  null, // 1s is drawn by renderBird
  [
    28,
    [
      [30, 23, "g"],
      [30, 57, "g"],
    ],
  ],
  [28, [[30, 23, "g"], ...createMarkRow(57, "gg", 18, 42)]],
  [28, [...createMarkRow(23, "gg", 18, 42), ...createMarkRow(57, "gg", 18, 42)]],
  [28, [...createMarkRow(23, "gg", 14, 46), [30, 40, "r"], ...createMarkRow(57, "gg", 14, 46)]],
  [28, [...createMarkRow(23, "ggg", 14, 30, 46), ...createMarkRow(57, "ggg", 14, 30, 46)]],
  [19, [[30, 16, "r"], ...createMarkRow(40, "gbg", 14, 30, 46), ...createMarkRow(64, "gbg", 14, 30, 46)]],
  [
    26,
    [
      ...createMarkRow(22, "gg", 10, 50),
      [21, 23, "g", 32],
      [39, 23, "g", -32],
      ...createMarkRow(58, "gg", 10, 50),
      [21, 57, "g", -32],
      [39, 57, "g", 32],
    ],
  ],
  [19, [16, 40, 64].flatMap((y) => createMarkRow(y, "grg", 14, 30, 46))],
];

const renderCharacter = (text, color, y, size) => svg(`text.${color}`, { x: 30, y, "font-size": size }, text);

function renderDot(radius, [cx, cy, color]) {
  const renderCircle = (style, radiusRatio, attributes) =>
    svg(`circle.${style}`, { cx, cy, r: radius * radiusRatio, ...attributes });
  const petals = radius > 20 && [renderCircle("petals", 0.8), renderCircle("red", 0.4), renderCircle("ring", 0.2)];
  return svg(
    `g.${COLOR_CLASSES[color]}`,
    {},
    renderCircle("", 1),
    renderCircle("ring", 0.56, { "stroke-width": Math.min(3, radius / 4.5) }),
    petals,
  );
}

function renderBambooStick(length, [x, y, color, angle = 0]) {
  const end = length / 2 - 2;
  return svg(
    `g.stick.${COLOR_CLASSES[color]}`,
    { transform: `translate(${x} ${y}) rotate(${angle})` },
    svg("path", { d: `M0 ${-end}V${end}`, "stroke-width": 5.5 }),
    svg("path", { d: [-end, 0, end].map((joint) => `M-3 ${joint}h6`).join(""), "stroke-width": 3.6 }),
    svg("path.grain", { d: `M0 ${2 - end}V${end - 2}` }),
  );
}

function renderBird() {
  return [
    svg("path.blue", { d: "M34 46c10 2 19 10 21 24-9-4-17-11-21-24zM28 48c1 9-1 18-6 26 0-9 0-18 6-26z" }),
    svg("path.red", {
      d: "M31 46c8 6 11 17 9 29-6-8-10-18-9-29zM14 19l-9 3 9 3zM20 14c-1-5 2-9 7-9-1 3 3 3 5 5-4 0-7 1-8 5z",
    }),
    svg("path.green", {
      d: "M13 22c0-11 16-11 16-1 0 3 1 5 4 7 6 4 9 12 8 22-14 6-28-2-27-15 0-4 2-6 2-8-2-1-3-3-3-5z",
    }),
    svg("path.ring", { d: "M24 32c0 8 5 13 13 14M29 33c1 4 4 7 8 8", "stroke-width": 1.5 }),
    svg("circle.ring", { cx: 20, cy: 20, r: 1, "stroke-width": 2 }),
  ];
}

const FACE_RENDERERS = {
  m: (rank) => [renderCharacter(NUMERALS[rank - 1], "blue", 34, 31), renderCharacter("萬", "red", 70, 35)],
  p: (rank) => DOT_LAYOUTS[rank - 1][1].map((mark) => renderDot(DOT_LAYOUTS[rank - 1][0], mark)),
  s: (rank) =>
    rank === 1
      ? renderBird()
      : BAMBOO_LAYOUTS[rank - 1][1].map((mark) => renderBambooStick(BAMBOO_LAYOUTS[rank - 1][0], mark)),
  z: (rank) => {
    if (rank === 5) return svg("path.frame.blue", { d: "M11 13h38v54H11zM21 19h18l4 4v34l-4 4H21l-4-4V23z" });
    return renderCharacter(HONORS[rank - 1], { 6: "green", 7: "red" }[rank] ?? "blue", 57, 47);
  },
};

/** Render the tile `name`, as a button if `onclick` is given. */
export function renderTile(name, onclick) {
  const [rank, suit] = [Number(name[0]) || 5, name[1]];
  const label = suit === "z" ? translate("tile.z").split(",")[rank - 1] : translate(`tile.${suit}`, rank);
  return html(
    `${onclick ? "button" : "span"}.tile.${name[0] === "0" ? "red-five" : ""}`,
    { ...(onclick ? { onclick } : { role: "img" }), title: label, "aria-label": label, "data-tile": name },
    svg("svg", { viewBox: "0 0 60 80", "aria-hidden": true }, FACE_RENDERERS[suit](rank)),
  );
}

/** Format tile `names` in MPSZ notation, such as `123m55z`. */
export function formatMpsz(names) {
  const getSuitRanks = (suit) => names.filter((name) => name[1] === suit).map((name) => name[0]);
  const compareRanks = (a, b) => (Number(a) || 5) - (Number(b) || 5);
  return SUITS.map((suit) =>
    getSuitRanks(suit).length ? getSuitRanks(suit).sort(compareRanks).join("") + suit : "",
  ).join("");
}
