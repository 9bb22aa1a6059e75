// Card rendering. Card names are the server's: `♠3`, `♥10`, `小王`, `大王`.

import { createSprite, html } from "../dom.js";
import { translate } from "../language.js";

const SUITS = { "♣": "clubs", "♦": "diamonds", "♥": "hearts", "♠": "spades" };
const JOKERS = { 小王: "joker.small", 大王: "joker.big" };

export const getRank = (name) => (name in JOKERS ? name : name.slice(1));
export const getRankLabel = (rank) =>
  rank in JOKERS ? translate(`${rank === "大王" ? "joker.big" : "joker.small"}.short`) : rank;
const getColor = (name) => ("♥♦大".includes(name[0]) ? "red" : "black");

const isWild = (name, marks) => name === marks.wild || getRank(name) === marks.wild_rank;

/** Render one card. `marks` holds the `level` rank, and the `wild` card or the `wild_rank`, in deals that have them. */
export function renderCard(name, marks = {}, attributes = {}, standsFor = null) {
  const rank = getRank(name);
  const suit = SUITS[name[0]];
  const mark = isWild(name, marks) ? "wild" : rank === marks.level ? "level" : "";
  const markText = mark && translate(marks.wild_rank ? "mark.wild_rank" : `mark.${mark}`);
  const label = suit ? name : translate(JOKERS[name]);
  return html(
    `span.card.${getColor(name)}.${suit ? mark : "joker"}`,
    { role: "img", "aria-label": label, "data-card": name, ...attributes },
    html(rank === "10" ? "span.rank.ten" : "span.rank", {}, suit ? rank : translate(`${JOKERS[name]}.corner`)),
    suit && createSprite("cards", suit, "pip"),
    suit && !"JQK".includes(rank)
      ? createSprite("cards", suit, "emblem")
      : createSprite("cards", suit ? rank : "joker", "figure"),
    standsFor ? html("span.mark.substitute", {}, `=${standsFor}`) : mark && html("span.mark", {}, markText),
  );
}

export const renderCardBack = () => html("span.card.back");

/** `standsFor` holds the rank that each wild among `names` stands for. */
export function renderCardFan(names, marks, style = "", standsFor = []) {
  return html(
    `.fan.${style}`,
    {},
    names.map((name, index) => renderCard(name, marks, {}, standsFor[index])),
  );
}

/** Render cards at the size of inline text. */
export function renderCardChips(names, marks = {}, standsFor = []) {
  const renderChip = (name, index) =>
    html(
      `span.chip.${getColor(name)}.${isWild(name, marks) ? "wild" : ""}`,
      {},
      name[0] in SUITS && html("small", {}, `${name[0]}\ufe0e`),
      getRankLabel(getRank(name)),
      standsFor[index] && html("small", {}, `=${standsFor[index]}`),
    );
  return html("span.chips", {}, names.map(renderChip));
}
