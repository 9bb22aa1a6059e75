// Rendering of a hand's score, and of the values of its waits.

import { html } from "../dom.js";
import { translate } from "../language.js";
import { loadSetting } from "../storage.js";
import { renderTile } from "./tiles.js";

const isChinese = () => loadSetting("language") === "zh";
const getItemName = ({ english, chinese, occurrences }) =>
  `${isChinese() ? chinese : english}${occurrences > 1 ? ` ×${occurrences}` : ""}`;

function formatTotal({ fan, han, fu, points, qualifies }) {
  if (fan === undefined && !qualifies) return translate("score.noYaku");
  const total =
    fan === undefined ? translate(fu && han < 13 ? "score.hanFu" : "score.han", han, fu) : translate("score.fan", fan);
  return `${total} · ${qualifies ? translate("score.points", points.toLocaleString()) : translate("score.belowMinimum")}`;
}

function renderItems(items, unitKey) {
  const renderRow = (item) =>
    html("li", {}, html("span.grow", {}, getItemName(item)), html("b", {}, translate(unitKey, item.value)));
  return html("ul.list.score-items", {}, items.map(renderRow));
}

/** `onSelectWin` is called with the name of the one of `tiles` that is clicked as the winning tile. */
export function renderScore(score, tiles, onSelectWin) {
  const { rules, items, fu_items: fuItems, limit, payments, win } = score;
  const renderWinTile = (name) => {
    const tile = renderTile(name, () => onSelectWin(name));
    tile.ariaPressed = name === win;
    return tile;
  };
  const formatPayment = ({ payer, points, player_count }) =>
    translate(`payer.${payer}`, points.toLocaleString(), player_count);
  return html(
    "section.panel.stack.score",
    {},
    html("h2", {}, formatTotal(score), limit && html("span.tag.gold", {}, getItemName(limit))),
    score.qualifies
      ? html("p", {}, payments.map(formatPayment).join(" · "))
      : html("p.loss", {}, isChinese() ? score.reason_zh : score.reason),
    html("h3", {}, translate("score.win")),
    html(".draws", {}, [...new Set(tiles.map((name) => name.replace("0", "5")))].map(renderWinTile)),
    renderItems(items, rules === "mcr" ? "score.fan" : "score.han"),
    fuItems?.length > 0 && renderItems(fuItems, "score.fu"),
  );
}

export function renderWaitValues(wait) {
  const renderValue = (name) =>
    html(
      "p.wait-value",
      {},
      html(
        wait[name].qualifies ? "b.gain" : "b.loss",
        {},
        `${translate(`condition.${name}`)} ${formatTotal(wait[name])}`,
      ),
      html("small.muted", {}, wait[name].items.map(getItemName).join(" · ")),
    );
  return ["by_discard", "self_drawn"].filter((name) => wait[name]).map(renderValue);
}
