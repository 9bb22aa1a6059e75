// The controls for the rule set and the conditions of a win. Their values are the page's URL parameters.

import { html } from "../dom.js";
import { translate } from "../language.js";
import { createSegmentedControl, createSelect, createToggleButton, renderField } from "../widgets.js";

const COMMON_FLAGS = ["self_drawn", "last_tile", "after_kong", "robbing_kong"];
const RIICHI_FLAGS = [...COMMON_FLAGS, "riichi", "double_riichi", "ippatsu", "first_turn"];
// `counts` has the maximum of each numeric condition.
const RULE_SETS = new Map([
  ["", { name: "none", flags: [], counts: {} }],
  ["mcr", { name: "mcr", flags: [...COMMON_FLAGS, "last_copy"], counts: { flowers: 8 } }],
  ["riichi", { name: "riichi", flags: RIICHI_FLAGS, counts: { honba: 9, sticks: 9 } }],
  ["riichi+three_players", { name: "three", flags: RIICHI_FLAGS, counts: { north: 4, honba: 9, sticks: 9 } }],
]);
const WIND_CONDITIONS = ["seat_wind", "round_wind"];

const getRules = (values) => (RULE_SETS.has(values.get("rules")) ? values.get("rules") : "");

/** Return the request's `rules`, and those `conditions` in `values` that apply under them. */
export function getScoringFields(values) {
  const rules = getRules(values);
  const { flags, counts } = RULE_SETS.get(rules);
  const entries = [
    ...flags.map((name) => [name, values.has(name)]),
    ...Object.keys(counts).map((name) => [name, Math.trunc(values.get(name)) || 0]),
    ...WIND_CONDITIONS.map((name) => [name, values.get(name) ?? "E"]),
  ];
  return rules ? { rules, conditions: Object.fromEntries(entries) } : {};
}

export function renderRulesControl(values, onSelect) {
  const options = [...RULE_SETS].map(([rules, { name }]) => [rules, translate(`scoring.${name}`)]);
  return renderField(translate("scoring"), createSegmentedControl(options, getRules(values), onSelect));
}

/** `onChange(name, value)` receives the empty string for a condition that is off. */
export function renderConditions(values, onChange) {
  if (!getRules(values)) return [];
  const { flags, counts } = RULE_SETS.get(getRules(values));
  const windOptions = [..."ESWN"].map((wind, index) => [wind, translate("tile.z").split(",")[index]]);
  const renderSelect = (name, options, defaultValue) => {
    const label = translate(`condition.${name}`);
    return renderField(
      label,
      createSelect(label, options, values.get(name) ?? defaultValue, (value) => onChange(name, value)),
    );
  };
  const listCounts = (maximum) =>
    Array.from({ length: maximum + 1 }, (_, count) => [count ? String(count) : "", count]);
  const renderFlag = (name) =>
    createToggleButton(translate(`condition.${name}`), values.has(name), (isOn) => onChange(name, isOn ? "1" : ""));
  return [
    html(".row", {}, flags.map(renderFlag)),
    html(
      ".row",
      {},
      WIND_CONDITIONS.map((name) => renderSelect(name, windOptions, "E")),
      Object.entries(counts).map(([name, maximum]) => renderSelect(name, listCounts(maximum), "")),
    ),
  ];
}
