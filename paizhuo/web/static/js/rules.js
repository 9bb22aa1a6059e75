// The rules of each game, with a picture of every kind of play.

import { GAMES } from "./api.js";
import { renderCardFan } from "./board/cards.js";
import { html } from "./dom.js";
import { getKindName, translate } from "./language.js";
import { RULE_OPTIONS } from "./rule_options.js";
import { renderPageLayout } from "./widgets.js";

const EXAMPLE_PLAYS = {
  doudizhu: {
    single: "♠K",
    pair: "♣9 ♥9",
    triple: "♣7 ♦7 ♠7",
    triple_single: "♣7 ♦7 ♠7 ♥3",
    triple_pair: "♣7 ♦7 ♠7 ♥3 ♠3",
    straight: "♦8 ♣9 ♥10 ♠J ♦Q",
    straight_pairs: "♣4 ♥4 ♦5 ♠5 ♣6 ♥6",
    plane: "♣8 ♦8 ♠8 ♣9 ♥9 ♠9",
    plane_singles: "♣8 ♦8 ♠8 ♣9 ♥9 ♠9 ♦3 ♣5",
    four_singles: "♣6 ♦6 ♥6 ♠6 ♦3 ♣9",
    bomb: "♣J ♦J ♥J ♠J",
    rocket: "小王 大王",
  },
  guandan: {
    single: "♠K",
    pair: "♣9 ♥9",
    triple: "♣7 ♦7 ♠7",
    full_house: "♣7 ♦7 ♠7 ♥3 ♠3",
    straight: "♦8 ♣9 ♥10 ♠J ♦Q",
    three_pairs: "♣4 ♥4 ♦5 ♠5 ♣6 ♥6",
    two_triples: "♣8 ♦8 ♠8 ♣9 ♥9 ♠9",
    bomb: "♣J ♦J ♥J ♠J ♠J",
    straight_flush: "♠5 ♠6 ♠7 ♠8 ♠9",
    four_jokers: "小王 小王 大王 大王",
  },
};
const SECTIONS = ["goal", "turns", "order", "score"];

const renderSection = (title, ...content) => html("section.stack", {}, html("h3", {}, title), content);

export function renderRules(game) {
  const renderText = (name) =>
    renderSection(translate(`rules.${name}`), html("p", {}, translate(`rules.${game}.${name}`)));
  const renderPlay = ([kind, cards]) =>
    html("figure", {}, renderCardFan(cards.split(" ")), html("figcaption", {}, getKindName(game, kind)));
  const renderOption = (option) =>
    html("p", {}, html("b", {}, translate(`option.${option}`)), " · ", translate(`option.${option}.about`));
  return html(
    ".stack.rules",
    {},
    SECTIONS.slice(0, 2).map(renderText),
    renderSection(translate("rules.plays"), html(".plays", {}, Object.entries(EXAMPLE_PLAYS[game]).map(renderPlay))),
    SECTIONS.slice(2).map(renderText),
    renderSection(translate("houseRules"), RULE_OPTIONS[game].map(renderOption)),
  );
}

export async function renderRulesPage(signal, game) {
  const name = Object.hasOwn(GAMES, game) ? game : "doudizhu";
  return renderPageLayout(
    html("h1", {}, `${translate(name)} · ${translate("rules")}`),
    html(".panel", {}, renderRules(name)),
  );
}
