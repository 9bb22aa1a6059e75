// The house rules of a new table: their stored choice, and the dialog that edits it.

import { html, setChildren } from "./dom.js";
import { translate } from "./language.js";
import { loadSetting, saveSetting } from "./storage.js";
import { createButton, createSelect, createSwitch, showDialog } from "./widgets.js";

export const RULE_OPTIONS = {
  doudizhu: ["rob", "double", "wild"],
  guandan: ["no_tribute", "three_tries", "any_return", "no_joker_pair"],
};
const RANDOM_LEVEL = "random_level";
const LEVELS = [..."23456789", "10", ..."JQKA"];

/** Return the fields of a new-table request for the stored rules of `game`. */
export function getTableRules(game) {
  const { options, level, single_round } = loadSetting(`rules.${game}`);
  const isRandom = level === RANDOM_LEVEL;
  const rules = ["standard", ...options, ...(isRandom ? [RANDOM_LEVEL] : [])].join("+");
  return { rules, level: isRandom ? null : level, single_round };
}

/** Return the names of the options in the rule-set name `rules`. */
export function listOptionNames(game, rules) {
  return rules
    .split("+")
    .filter((option) => RULE_OPTIONS[game].includes(option))
    .map((option) => translate(`option.${option}`));
}

const getLevelName = (level) => (level === RANDOM_LEVEL ? translate("level.random") : translate("level.start", level));

function formatRules(game) {
  const { options, level, single_round } = loadSetting(`rules.${game}`);
  const names = listOptionNames(game, options.join("+"));
  const matchNames = level ? [translate(single_round ? "option.single_round" : "match"), getLevelName(level)] : [];
  return [...matchNames, ...names].join(" · ") || translate("option.none");
}

export function createRulesButton(game) {
  const label = html("span.clip", {}, formatRules(game));
  const updateRules = (changes) => {
    saveSetting(`rules.${game}`, { ...loadSetting(`rules.${game}`), ...changes });
    setChildren(label, formatRules(game));
  };
  const renderOption = (option, isOn, onToggle) =>
    createSwitch(
      html("span", {}, translate(`option.${option}`), html("small.muted", {}, translate(`option.${option}.about`))),
      isOn,
      onToggle,
    );
  const toggleOption = (option, isOn) => {
    const { options } = loadSetting(`rules.${game}`);
    updateRules({ options: RULE_OPTIONS[game].filter((name) => (name === option ? isOn : options.includes(name))) });
  };
  const openDialog = () => {
    const { options, level, single_round } = loadSetting(`rules.${game}`);
    const levelOptions = [...LEVELS, RANDOM_LEVEL].map((value) => [value, getLevelName(value)]);
    showDialog(
      translate("houseRules"),
      level && [
        createSelect(translate("level.first"), levelOptions, level, (value) => updateRules({ level: value })),
        renderOption("single_round", single_round, (isOn) => updateRules({ single_round: isOn })),
      ],
      RULE_OPTIONS[game].map((option) =>
        renderOption(option, options.includes(option), (isOn) => toggleOption(option, isOn)),
      ),
    );
  };
  return createButton([label, "▾"], openDialog, "quiet.house-rules", { title: translate("houseRules") });
}
