// Table creation with the stored settings.

import { GAMES, requestJson } from "../api.js";
import { getTableRules } from "../rule_options.js";
import { createSeatToken, loadSetting, saveSeatToken } from "../storage.js";
import { showError } from "../widgets.js";

/** Return the stored agent if the server has it for `game`, and otherwise the default one. */
export function selectAgent(game) {
  const { agents } = GAMES[game];
  return agents.includes(loadSetting("agent")) ? loadSetting("agent") : "net";
}

let unusedToken = createSeatToken(); // kept after a failure, since the server may have created the table

export async function openTable(game, options = {}) {
  try {
    const seat = await requestJson("tables", {
      game,
      agent: selectAgent(game),
      pace: loadSetting("pace"),
      name: loadSetting("name"),
      turn_seconds: loadSetting("turn_seconds"),
      token: unusedToken,
      ...getTableRules(game),
      ...options,
    });
    addEventListener("hashchange", () => (unusedToken = createSeatToken()), { once: true });
    saveSeatToken(seat);
    location.hash = `#/table/${seat.table}`;
  } catch (error) {
    showError(error);
  }
}
