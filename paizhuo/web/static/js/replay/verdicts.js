// Marks and totals derived from the reviewer's verdicts.

import { formatPercent } from "../dom.js";

const BLUNDER_COST = 0.15;

/** Return `??` for a costly mistake, `?` for another, `?!` for a mere disagreement, and otherwise the empty string. */
export const getMoveMark = ({ cost, place }) => (cost >= BLUNDER_COST ? "??" : cost > 0 ? "?" : place ? "?!" : "");

/** Count the decisions of `seat` that had an alternative, those that match the reviewer, and the mistakes. */
export function summarizeSeat(verdicts, seat) {
  const choices = verdicts.filter(({ played, best }) => played.seat === seat && best.length > 1);
  return {
    choiceCount: choices.length,
    matchCount: choices.filter(({ place }) => !place).length,
    mistakeCount: choices.filter(({ cost }) => cost > 0).length,
  };
}

export const formatMatchRate = ({ choiceCount, matchCount }) =>
  choiceCount ? formatPercent(matchCount / choiceCount) : "–";
