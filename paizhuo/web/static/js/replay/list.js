// The record list of an uploaded file, or of a table's finished games.

import { requestJson } from "../api.js";
import { setChildren, html } from "../dom.js";
import { translate } from "../language.js";
import { createUrlUpdater } from "../url_state.js";
import { createButton, showError, renderPageLayout } from "../widgets.js";

function describeDamage({ unreadable_count: count, unreadable_lines: lines, cut_at_line: cutLine }) {
  const lineList = count && `${lines.join(", ")}${count > lines.length ? ", …" : ""}`;
  return [cutLine && translate("records.cut", cutLine), count && translate("records.unreadable", count, lineList)]
    .filter(Boolean)
    .join(" ");
}

export async function renderRecordListPage(signal, source, search = "") {
  const warnings = html("p.panel.loss.warnings", { role: "alert" });
  const list = html("ol.list.records");
  const countLabel = html("span.muted.grow");
  const moreButton = createButton(
    translate("records.more"),
    () => loadRecords(list.children.length).catch(showError),
    "quiet",
  );
  const searchInput = html("input", {
    type: "search",
    maxlength: 200,
    value: new URLSearchParams(search).get("search"),
    placeholder: translate("records.search"),
    oninput: () => loadRecords(0).catch(showError),
  });
  const getQuery = () => searchInput.value && `/${new URLSearchParams({ search: searchInput.value })}`;
  const updateUrl = createUrlUpdater(() => `#/records/${source}${getQuery()}`, signal);
  const renderRow = ({ record, id, game, round = 1 }) => {
    const cells = [
      html("span.line", {}, record),
      html("span.grow.clip", {}, id, round > 1 && ` · ${translate("round", round)}`),
      html("span.muted", {}, translate(game)),
    ];
    return html("li", {}, html("a", { href: `#/replay/${source}/${record}/${round}` }, cells));
  };

  async function loadRecords(offset) {
    const query = searchInput.value;
    const { total, records, ...damage } = await requestJson(
      `records/${source}?${new URLSearchParams({ skip: offset, search: query })}`,
    );
    if (query !== searchInput.value || offset > list.children.length) return;
    updateUrl();
    warnings.textContent = describeDamage(damage);
    setChildren(list, [...list.children].slice(0, offset), records.map(renderRow));
    setChildren(countLabel, translate("records.count", total.toLocaleString()));
    moreButton.hidden = list.children.length >= total;
  }

  await loadRecords(0);
  return renderPageLayout(
    html(".row", {}, html("h1", {}, translate("records")), countLabel, searchInput),
    warnings,
    html(".panel.stack", {}, list, moreButton),
  );
}
