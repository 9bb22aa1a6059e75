// The table's dialogs: the settings, the quick phrases and the move log.

import { GAMES } from "../api.js";
import { GAME_LABELS } from "../board/game_labels.js";
import { renderInlineTurn } from "../board/moves.js";
import { html } from "../dom.js";
import { getAgentName, translate } from "../language.js";
import { renderRules } from "../rules.js";
import { saveSetting, loadSetting } from "../storage.js";
import {
  createButton,
  createLanguageButton,
  createSegmentedControl,
  createSwitch,
  renderField,
  showDialog,
} from "../widgets.js";
import { EMOTES, PHRASES } from "./announcer.js";

const PACES = ["slow", "normal", "fast", "instant"];
const TURN_SECONDS = [15, 30, 60, 120];

function renderChoiceField(name, values, getLabel, selectedValue, onSelect) {
  const options = values.map((value) => [value, getLabel(value)]);
  return renderField(translate(name), createSegmentedControl(options, selectedValue, onSelect));
}

export const renderAgentField = (game, ...selection) =>
  renderChoiceField("agent", GAMES[game].agents, getAgentName, ...selection);
export const renderPaceField = (...selection) =>
  renderChoiceField("pace", PACES, (pace) => translate(`pace.${pace}`), ...selection);

export function showSettings({ game, agent, pace, turn_seconds, me }, sendCommand, onchange) {
  const settings = { agent, pace, turn_seconds };
  const createSetter = (name) => (value) => {
    saveSetting(name, (settings[name] = value));
    sendCommand("configure", settings);
  };
  const renderSwitch = (name) =>
    createSwitch(translate(name), loadSetting(name), (isOn) => {
      saveSetting(name, isOn);
      onchange();
    });
  showDialog(
    translate("settings"),
    html(
      "fieldset.stack",
      { disabled: !me.host, title: me.host ? null : translate("error.not_host") },
      renderAgentField(game, agent, createSetter("agent")),
      renderPaceField(pace, createSetter("pace")),
      renderChoiceField(
        "clock",
        TURN_SECONDS,
        (seconds) => translate("seconds", seconds),
        turn_seconds,
        createSetter("turn_seconds"),
      ),
    ),
    html(
      "",
      {},
      ["counter", "autoPass", "sound", "speech", ...(GAME_LABELS[game].hasColumns ? ["columns"] : [])].map(
        renderSwitch,
      ),
    ),
    html(
      ".switch",
      {},
      createButton(translate("rules"), () => showDialog(translate("rules"), renderRules(game)), "quiet"),
      createLanguageButton(),
    ),
    html("p.keys", {}, translate("keys")),
  );
}

export function showPhrases(sendCommand) {
  const renderPhrase = (phrase) => {
    const sendPhrase = () => {
      dialog.close();
      sendCommand("say", { phrase });
    };
    return createButton(EMOTES[phrase] ?? translate(`phrase.${phrase}`), sendPhrase, "quiet");
  };
  const dialog = showDialog(
    translate("phrases"),
    html(".emotes", {}, Object.keys(EMOTES).map(renderPhrase)),
    html(".phrases", {}, PHRASES.map(renderPhrase)),
  );
}

export function showLog(game, turns, names, { marks, facts }) {
  const renderRow = (turn, step) => {
    const receiverName = names[facts.transfers?.[step]?.to];
    const receiver = receiverName && html("span.muted.clip", {}, `→ ${receiverName}`);
    return html("li", {}, html("b.clip", {}, names[turn.seat]), renderInlineTurn(game, turn, marks), receiver);
  };
  showDialog(translate("log"), html("ol.list.log", {}, turns.map(renderRow).reverse()));
}
