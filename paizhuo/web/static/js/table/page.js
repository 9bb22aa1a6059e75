// The table's route: the live table for a seated player, and otherwise the form that takes a seat.

import { requestJson } from "../api.js";
import { html, setChildren } from "../dom.js";
import { translate } from "../language.js";
import { createSeatToken, loadSetting, saveSeatToken } from "../storage.js";
import { createButton, createNameField, renderErrorDetails, renderNoticePage, showError } from "../widgets.js";
import { TableView } from "./view.js";

export async function renderTablePage(signal, table) {
  const description = await requestJson(`tables/${table}`);
  const token = loadSetting("seats")[table];
  if (!token) return renderJoinForm(table, description, createSeatToken());
  const viewController = new AbortController();
  const onRejected = async (error) => {
    viewController.abort();
    const renderError = (cause) => renderNoticePage(renderErrorDetails(cause));
    const content =
      error.code === "forbidden"
        ? await requestJson(`tables/${table}`).then(
            (current) => renderJoinForm(table, current, token, true),
            renderError,
          )
        : renderError(error);
    if (!signal.aborted) setChildren(document.getElementById("page"), content);
  };
  return new TableView(table, token, description.game, onRejected, AbortSignal.any([signal, viewController.signal]))
    .element;
}

/** A player who has left keeps `token`, and with it their score. */
function renderJoinForm(table, { game, host, has_free_seat, in_play }, token, hasLeft = false) {
  const title = html(
    "h2",
    {},
    hasLeft ? translate("join.left") : translate("join.title", host || translate("friend"), translate(game)),
  );
  if (!has_free_seat) return renderNoticePage(title, html("p", { role: "alert" }, translate("error.table_full")));
  const takeSeat = () =>
    requestJson(`tables/${table}/seats`, { name: loadSetting("name"), token }).then((seat) => {
      saveSeatToken(seat);
      dispatchEvent(new Event("hashchange"));
    }, showError);
  const form = html(
    "form.stack.guarded",
    { onsubmit: (event) => event.preventDefault() },
    createNameField(),
    createButton(translate("join"), takeSeat, "primary"),
  );
  return renderNoticePage(title, in_play && !hasLeft && html("p.muted", {}, translate("join.queue")), form);
}
