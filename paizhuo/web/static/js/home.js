// The home page: create a table, upload a record file, or resume a table.

import { GAMES, requestJson } from "./api.js";
import { renderCard, renderCardFan } from "./board/cards.js";
import { html, createIcon, formatSigned } from "./dom.js";
import { getAgentName, translate } from "./language.js";
import { renderTile } from "./mahjong/tiles.js";
import { createRulesButton } from "./rule_options.js";
import { deleteSeatToken, saveSetting, loadSetting } from "./storage.js";
import { selectAgent, openTable } from "./table/open.js";
import { renderAgentField, renderPaceField } from "./table/dialogs.js";
import {
  createButton,
  showError,
  createIconLink,
  createNameField,
  createIconButton,
  renderErrorDetails,
  showDialog,
  renderPageLayout,
  showToast,
} from "./widgets.js";

const PREVIEW_CARDS = { doudizhu: ["♣K", "♥A", "♠2", "小王", "大王"], guandan: ["♠9", "♠10", "♠J", "♠Q", "♠K"] };
const SECONDARY_TITLES = {
  zh: { doudizhu: "Dou Dizhu", guandan: "GuanDan" },
  en: { doudizhu: "斗地主", guandan: "掼蛋" },
};

export async function renderHomePage() {
  const tables = await requestJson("tables/summaries", { tokens: loadSetting("seats") });
  return renderPageLayout(
    html(".hero", {}, html("h1", {}, translate("home.title")), html("p", {}, translate("home.lead"))),
    html(".pair", {}, Object.keys(GAMES).map(renderGamePanel)),
    renderPreferences(),
    html(".pair", {}, renderCardLink("advice", ["♠A", "♥A"]), renderCardLink("puzzles", ["♣3", "♦K", "♠2"])),
    html(".pair", {}, renderUploadLink(), renderMahjongLink()),
    tables.length > 0 &&
      html(
        "section.panel",
        {},
        html("h3", {}, translate("home.tables")),
        html("ul.list", {}, tables.map(renderTableRow)),
      ),
  );
}

function renderGamePanel(game) {
  const cards = PREVIEW_CARDS[game].map((name, index) => renderCard(name, {}, { "--order": index - 2 }));
  const title = html("h2", {}, translate(game), html("small", {}, SECONDARY_TITLES[loadSetting("language")][game]));
  return html(
    `section.game.${game}`,
    {},
    html(".spread", { "aria-hidden": true }, cards),
    html("", {}, title, html("p", {}, translate(`${game}.about`))),
    html(
      ".row",
      {},
      createButton(translate("home.play"), () => openTable(game), "primary"),
      createButton(translate("home.friends"), () => openTable(game, { friends: true })),
    ),
    html(
      ".row.rule-row",
      {},
      createRulesButton(game),
      html("a.button.quiet", { href: `#/rules/${game}` }, translate("rules")),
    ),
  );
}

function renderPreferences() {
  const gameWithMostAgents = Object.keys(GAMES).sort((a, b) => GAMES[b].agents.length - GAMES[a].agents.length)[0];
  return html(
    "section.panel.choices",
    {},
    renderAgentField(gameWithMostAgents, selectAgent(gameWithMostAgents), (agent) => saveSetting("agent", agent)),
    renderPaceField(loadSetting("pace"), (pace) => saveSetting("pace", pace)),
    createNameField(),
  );
}

function renderFeatureLink(selector, attributes, illustration, name) {
  const description = html("", {}, html("h2", {}, translate(name)), html("p.muted", {}, translate(`${name}.about`)));
  return html(
    `${selector}.panel.feature-link`,
    attributes,
    html(".art", { "aria-hidden": true }, illustration),
    description,
  );
}

function renderUploadLink() {
  const uploadFile = async (file) => {
    if (!file) return;
    showToast(translate("reading", file.name));
    try {
      const { source } = await requestJson("uploads", file);
      showToast("");
      location.hash = `#/records/${source}`;
    } catch (error) {
      showToast("");
      showDialog(translate("upload.failed"), html("b.clip", {}, file.name), renderErrorDetails(error));
    }
    input.value = "";
  };
  const input = html("input", { type: "file", hidden: true, onchange: () => uploadFile(input.files[0]) });
  const handleDrag = (event) => {
    event.preventDefault();
    event.currentTarget.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") uploadFile(event.dataTransfer.files[0]);
  };
  const events = { onclick: () => input.click(), ondragover: handleDrag, ondragleave: handleDrag, ondrop: handleDrag };
  return [renderFeatureLink("button", events, createIcon("graph"), "replay"), input];
}

function renderCardLink(name, cards) {
  return renderFeatureLink("a", { href: `#/${name}` }, renderCardFan(cards), name);
}

function renderMahjongLink() {
  return renderFeatureLink(
    "a",
    { href: "#/mahjong" },
    ["1s", "5p", "7z"].map((name) => renderTile(name)),
    "mahjong",
  );
}

function renderTableRow({ table, game, agent, deals, total, created }) {
  const date = new Date(created * 1000).toLocaleString(loadSetting("language"), {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const details = [getAgentName(agent), translate("home.deals", deals), date].join(" · ");
  return html(
    "li",
    {},
    html(".grow", {}, html("b", {}, translate(game)), html("p.muted.clip", {}, details)),
    html(total < 0 ? "b.loss" : "b.gain", {}, formatSigned(total)),
    deals > 0 && createIconLink("graph", translate("review"), `#/records/${table}`),
    html("a.button.quiet", { href: `#/table/${table}` }, translate("home.resume")),
    createIconButton("delete", translate("home.delete"), () => confirmDeletion(table)),
  );
}

function confirmDeletion(table) {
  const deleteTable = async () => {
    await requestJson(`tables/${table}/deletion`, { token: loadSetting("seats")[table] });
    deleteSeatToken(table);
    dispatchEvent(new Event("hashchange"));
  };
  showDialog(
    translate("home.delete"),
    html("p", {}, translate("home.delete.about")),
    createButton(translate("delete"), () => deleteTable().catch(showError), "primary"),
  );
}
