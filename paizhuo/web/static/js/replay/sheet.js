// The sheet of a match: one row for each round, seen from one seat.

import { requestJson } from "../api.js";
import { formatSigned, html, setChildren } from "../dom.js";
import { translate } from "../language.js";
import { showError } from "../widgets.js";
import { formatMatchRate, summarizeSeat } from "./verdicts.js";

const renderCells = (tag, texts) => texts.map((text) => html(tag, {}, text));

/** With `hasReviews`, the seat's match rate and mistakes are filled in round by round. */
export function renderMatchSheet(source, record, seat, { getRoundHash, hasReviews } = {}) {
  const sheet = html("table.sheet");
  const team = seat % 2;

  function renderRow(result, index) {
    const href = getRoundHash?.(index + 1) ?? `#/replay/${source}/${record}/${index + 1}/${seat}`;
    if (!result)
      return html("tr", {}, html("td", {}, index + 1), html("td.loss", { colspan: 4 }, translate("sheet.invalid")));
    const { facts, scores } = result;
    const positions = [seat, (seat + 2) % 4].map((member) =>
      translate(`finishPosition.${facts.order.indexOf(member) + 1}`),
    );
    const levels =
      facts.match_winner >= 0
        ? translate("sheet.final")
        : `${facts.next_levels[team]} : ${facts.next_levels[1 - team]}`;
    return html(
      "tr",
      {},
      html("td", {}, html("a", { href }, index + 1)),
      renderCells("td", [facts.level, positions.join(" · ")]),
      html(scores[seat] < 0 ? "td.loss" : "td.gain", {}, formatSigned(scores[seat])),
      html("td", {}, levels),
    );
  }

  async function addReviews(results, rows) {
    const appendSummary = (row, summary) =>
      row.append(...renderCells("td", [formatMatchRate(summary), summary.mistakeCount]));
    const allVerdicts = [];
    for (const [index, result] of results.entries()) {
      if (!result || !sheet.isConnected) continue;
      const { verdicts } = await requestJson(`records/${source}/${record}/${index + 1}/review`);
      allVerdicts.push(...verdicts);
      appendSummary(rows[index], summarizeSeat(verdicts, seat));
    }
    const totalRow = html("tr.mine", {}, html("td", { colspan: 5 }, translate("score.total")));
    appendSummary(sheet.appendChild(totalRow), summarizeSeat(allVerdicts, seat));
  }

  async function loadSheet() {
    const results = await requestJson(`records/${source}/${record}/sheet`);
    if (!results.some((result) => result?.facts.levels)) return;
    const columns = [
      "round",
      "level",
      "positions",
      "score",
      "levels",
      ...(hasReviews ? ["matchRate", "mistakes"] : []),
    ];
    const rows = results.map(renderRow);
    setChildren(
      sheet,
      html(
        "tr",
        {},
        renderCells(
          "th",
          columns.map((name) => translate(`sheet.${name}`)),
        ),
      ),
      rows,
    );
    if (hasReviews) await addReviews(results, rows);
  }

  loadSheet().catch(showError);
  return sheet;
}
