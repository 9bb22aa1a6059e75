// The result panel of a finished deal.

import { GAME_LABELS } from "../board/game_labels.js";
import { html, formatSigned } from "../dom.js";
import { translate } from "../language.js";
import { renderMatchSheet } from "../replay/sheet.js";
import { createIconButton, createIconLink } from "../widgets.js";

const renderScoreCell = (score) => html(score < 0 ? "td.loss" : "td.gain", {}, formatSigned(score));

export function renderResult(state, names, readyButton, onClose) {
  const { table, game, seat, scene: snapshot, players, record, round } = state;
  const { scores, watching: isWatching } = snapshot;
  const renderScoreRow = (name, playerSeat) =>
    html(
      playerSeat === seat && !isWatching ? "tr.mine" : "tr",
      {},
      html("td.clip", {}, name),
      renderScoreCell(scores[playerSeat]),
      html("td", {}, formatSigned(players[playerSeat].total)),
    );
  const renderItemRow = (item) =>
    html(
      "tr",
      {},
      item.map((text) => html("td", {}, text)),
    );
  const { title, detail, items, note } = GAME_LABELS[game].getResultSummary(snapshot, seat);
  const isMatchOver = round > 1 && !state.has_next_round;
  const scoreHeader = html(
    "tr",
    {},
    html("th"),
    html("th", {}, translate("score.deal")),
    html("th", {}, translate("score.total")),
  );
  return html(
    `.overlay.result.panel.${scores[seat] > 0 && !isWatching ? "won" : "lost"}`,
    { role: "status" },
    html("h2", {}, isWatching ? translate("review.over") : title, html("small", {}, detail)),
    createIconButton("close", translate("close"), onClose),
    html(
      ".result-details",
      {},
      isMatchOver
        ? renderMatchSheet(table, record, seat)
        : !isWatching && html("table.items", {}, items.map(renderItemRow)),
      html("table.scores", {}, scoreHeader, names.map(renderScoreRow)),
      note && state.has_next_round && html("p.muted", {}, note),
    ),
    html(
      ".row",
      {},
      createIconLink("download", translate("download"), `api/records/${table}/${record}/kscb`),
      html("a.button.quiet", { href: `#/replay/${table}/${record}/${round}/${seat}` }, translate("review")),
      readyButton,
    ),
  );
}
