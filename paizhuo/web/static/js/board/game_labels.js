// Per-game presentation: the status panel, seat roles, notifications and the result summary.

import { html } from "../dom.js";
import { translate } from "../language.js";
import { renderCard, renderCardBack, renderCardChips } from "./cards.js";

const renderStatusItem = (label, value, style = "") =>
  html(`.fact.${style}`, {}, html("small", {}, label), html("b", {}, value));

const doudizhu = {
  watermark: "斗地主",
  copiesPerRank: 4,
  lowCardThreshold: 2,
  bombs: ["bomb", "rocket"],

  renderStatus({ facts, stakes, marks }, viewer) {
    const kitty =
      facts.landlord < 0 ? [1, 2, 3].map(renderCardBack) : facts.kitty.map((name) => renderCard(name, marks));
    const { bid, ...factors } = stakes;
    const opponentCount = viewer === facts.landlord ? 2 : 1;
    const multiple = Object.values(factors).reduce((product, factor) => product * factor, 1) / opponentCount;
    return [
      html(".cards", { title: translate("kitty") }, kitty),
      renderStatusItem(translate("score.bid"), bid || "–"),
      renderStatusItem(translate("score.multiple"), `×${multiple}`),
      "wild" in facts && renderStatusItem(translate("option.wild"), facts.wild ?? "–"),
    ];
  },

  renderBadges({ facts }, seat) {
    return facts.doubled?.[seat] && html("span.tag.badge", {}, translate("doubled"));
  },

  getRole({ facts }, seat) {
    if (facts.landlord < 0) return {};
    return seat === facts.landlord
      ? { name: translate("landlord"), isHighlighted: true, hasCap: true }
      : { name: translate("farmer") };
  },

  getNotification({ facts }, previous) {
    if (facts.wild && previous && !previous.facts.wild) return translate("wild.drawn", facts.wild);
    return facts.redeals > previous?.facts.redeals && translate("redealt");
  },

  getResultSummary({ facts, scores, stakes }, seat) {
    return {
      title: translate(scores[seat] > 0 ? "won" : "lost"),
      detail: translate(scores[facts.landlord] > 0 ? "landlord.wins" : "farmers.win"),
      items: Object.entries(stakes).map(([name, factor]) => [
        translate(`item.${name}`, facts.bombs),
        name === "bid" ? factor : `×${factor}`,
      ]),
    };
  },
};

/** Return the seats that owe tribute: the last to finish, and its partner if that came third. */
const listPayers = ({ previous }) => previous.slice(-2).filter((seat) => seat % 2 === previous.at(-1) % 2);

const guandan = {
  watermark: "掼蛋",
  hasMatches: true,
  hasColumns: true,
  copiesPerRank: 8,
  lowCardThreshold: 10,
  bombs: ["bomb", "straight_flush", "four_jokers"],

  renderStatus({ facts, marks }, viewer) {
    const renderTeamLevel = (teamIndex, label) =>
      renderStatusItem(translate(label), facts.levels[teamIndex % 2], facts.host === teamIndex % 2 ? "on" : "");
    const wild = html(".cards", { title: translate("wild") }, renderCard(facts.wild, marks));
    return [
      renderTeamLevel(viewer, "us"),
      renderTeamLevel(viewer + 1, "them"),
      renderStatusItem(translate("level"), facts.level),
      wild,
    ];
  },

  getRole({ facts }, seat, viewer) {
    const finishIndex = facts.order.indexOf(seat);
    if (finishIndex >= 0) return { name: translate(`finishPosition.${finishIndex + 1}`), isHighlighted: true };
    return seat !== viewer && seat % 2 === viewer % 2 ? { name: translate("partner") } : {};
  },

  renderBadges({ facts, marks }, seat) {
    if (facts.refused && listPayers(facts).includes(seat))
      return html("span.tag.badge", {}, translate("badge.refused"));
    const transfer = facts.transfers.find(({ from }) => from === seat);
    return (
      transfer &&
      html("span.tag.badge", {}, translate(`badge.${transfer.kind}`), renderCardChips([transfer.card], marks))
    );
  },

  getNotification({ facts, phase, step, last, sizes, current, to_beat }, previous, names) {
    if (step === previous?.step) return null;
    if (facts.refused && step === 0)
      return translate(
        "tribute.refused",
        listPayers(facts)
          .map((seat) => names[seat])
          .join(" + "),
      );
    const lastPlay = last.filter((turn) => turn?.cards.length).sort((a, b) => b.step - a.step)[0];
    if (phase === "playing" && to_beat === null && lastPlay && !sizes[lastPlay.seat])
      return translate("lead.inherited", names[current], names[lastPlay.seat]);
    const transfers = facts.transfers.filter(({ to }) => to >= 0);
    const formatTransfer = ({ kind, from, to, card }) => translate(`transfer.${kind}`, names[from], names[to], card);
    return previous?.phase === "tribute" && transfers.map(formatTransfer).join("\n");
  },

  getResultSummary({ facts, scores }, seat) {
    const isMatchOver = facts.match_winner >= 0;
    const winningTeam = scores[0] > 0 ? 0 : 1;
    const finishPositions = [winningTeam, winningTeam + 2].map((member) => facts.order.indexOf(member) + 1).sort();
    const isStuckAtAce = !isMatchOver && facts.levels[winningTeam] === "A";
    const formatLevelChange = (team, label) => [
      translate("item.level", translate(label)),
      [...new Set([facts.levels[team], facts.next_levels[team]])].join(" → "),
    ];
    return {
      title: translate(`${isMatchOver ? "match." : ""}${scores[seat] > 0 ? "won" : "lost"}`),
      detail: translate("finished", ...finishPositions.map((position) => translate(`finishPosition.${position}`))),
      items: [formatLevelChange(seat % 2, "us"), formatLevelChange(1 - (seat % 2), "them")],
      note: isStuckAtAce && translate(facts.host === winningTeam ? "ace.partnerLast" : "ace.otherLevel"),
    };
  },
};

export const GAME_LABELS = { doudizhu, guandan };
