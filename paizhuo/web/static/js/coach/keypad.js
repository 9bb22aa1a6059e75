// A keypad that enters one card for each tap.

import { getRankLabel } from "../board/cards.js";
import { html, setChildren } from "../dom.js";
import { translate } from "../language.js";
import { createSegmentedControl } from "../widgets.js";

export const FACE_RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
export const WILD = "W";
const JOKERS = ["小王", "大王"];
const SUITS = ["♠", "♥", "♣", "♦"];

export class Keypad {
  #suit = "";

  /** `onCard` receives a rank, with its suit if one is selected. Only GuanDan has suits and a wild. */
  constructor(game, onCard, onBackspace) {
    const hasSuits = game === "guandan";
    const ranks = hasSuits ? [...FACE_RANKS, ...JOKERS, WILD] : [...FACE_RANKS.slice(1), "2", ...JOKERS];
    const createKey = (rank) => {
      const onclick = () => onCard(FACE_RANKS.includes(rank) ? this.#suit + rank : rank);
      const label = rank === WILD ? translate("mark.wild") : getRankLabel(rank);
      return html(`button.key.${rank === "大王" ? "red" : ""}`, { onclick, "data-rank": rank }, label, html("small"));
    };
    this.keys = new Map(ranks.map((rank) => [rank, createKey(rank)]));
    const suitOptions = [["", translate("suit.any")], ...SUITS.map((suit) => [suit, suit])];
    this.element = html(
      ".stack",
      {},
      hasSuits && createSegmentedControl(suitOptions, "", (suit) => (this.#suit = suit)),
      html(
        ".keypad",
        {},
        [...this.keys.values()],
        html("button.key.backspace", { onclick: onBackspace, "aria-label": translate("backspace") }, "⌫"),
      ),
    );
  }

  /** Show a count on each key. `counts` holds [rank, count] pairs. */
  setCounts(counts = []) {
    const countsByRank = new Map(counts);
    for (const [rank, key] of this.keys) setChildren(key.lastChild, countsByRank.get(rank));
  }
}

/** Render the cards of `Keypad`, which may lack a suit. */
export function renderEnteredCards(cards) {
  const renderChip = (card) =>
    html(
      `span.chip.${/[♥♦大]/.test(card) ? "red" : ""}.${card === WILD ? "wild" : ""}`,
      {},
      card === WILD ? translate("mark.wild") : getRankLabel(card),
    );
  return html("span.chips", {}, cards.map(renderChip));
}
