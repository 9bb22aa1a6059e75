// Move names and rendering.

import { html } from "../dom.js";
import { getKindName, translate } from "../language.js";
import { renderCardChips, renderCardFan } from "./cards.js";

const UNCAPTIONED_KINDS = ["single", "pair", "triple"];

export function getMoveName(game, move) {
  if (move.text && !move.text.startsWith("bid")) return translate(`stake.${move.text}`);
  if (move.kind === "bid") return move.key ? translate("bid", move.key) : translate("bid.none");
  return getKindName(game, move.kind);
}

/** Render `turn` for a seat's play area on the board. */
export function renderBoardTurn(game, turn, marks) {
  const name = getMoveName(game, turn);
  if (!turn.cards.length) return html(".turn", {}, html(".move-label", {}, name));
  return html(
    ".turn",
    {},
    renderCardFan(turn.cards, marks, "", turn.stands_for),
    !UNCAPTIONED_KINDS.includes(turn.kind) && html("small", {}, name),
  );
}

/** Render `turn` as inline text. */
export function renderInlineTurn(game, turn, marks) {
  const name = getMoveName(game, turn);
  if (!turn.cards.length) return html("span", {}, name);
  const caption = !UNCAPTIONED_KINDS.includes(turn.kind) && html("small.kind", {}, name);
  return html("span.inline-turn", { title: name }, renderCardChips(turn.cards, marks, turn.stands_for), caption);
}
