// Translation lookup for the selected language.

import { GAMES } from "./api.js";
import { loadSetting } from "./storage.js";
import { TRANSLATIONS } from "./translations.js";

const getLanguageIndex = () => (loadSetting("language") === "zh" ? 1 : 0);

/** Return the translation of `key`, with the placeholders `{0}`, `{1}`, ... replaced by `values`. */
export function translate(key, ...values) {
  return TRANSLATIONS[key][getLanguageIndex()].replace(/\{(\d)\}/g, (_, index) => values[index]);
}

export function getKindName(game, kind) {
  const name = GAMES[game].kinds[kind][getLanguageIndex()];
  return name[0].toUpperCase() + name.slice(1);
}

export const getAgentName = (agent) => (`agent.${agent}` in TRANSLATIONS ? translate(`agent.${agent}`) : agent.replace(/^llm:|:\w+=.*/g, ""));

/** Return the text of a server error in the selected language. `{0}` in an English text is the server's message. */
export function formatError(error) {
  const key = `error.${error.code}` in TRANSLATIONS ? `error.${error.code}` : "error.other";
  const isDetailed = TRANSLATIONS[key][0].includes("{0}");
  return (isDetailed && getLanguageIndex() && error.chinese) || translate(key, error.message);
}
