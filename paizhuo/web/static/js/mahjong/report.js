// Rendering of the server's hand analysis.

import { html } from "../dom.js";
import { translate } from "../language.js";
import { renderWaitValues } from "./score.js";
import { renderTile } from "./tiles.js";

const getPatternName = (pattern) => translate(`pattern.${pattern}`);
export const formatShanten = (shanten) =>
  shanten < 0 ? translate("complete") : shanten ? translate("shanten", shanten) : translate("ready.hand");
const renderSection = (title, ...content) => html("section.panel.stack", {}, html("h3", {}, title), content);

/** `onDraw(name)` and `onDiscard(name, drawnName)` are called for a clicked tile. */
export function renderAnalysis(analysis, { onDiscard, onDraw }) {
  const { shanten, shanten_by_pattern, patterns, decompositions, waits, useful, useful_count, discards } = analysis;
  const patternTags = Object.entries(shanten_by_pattern).map(([pattern, patternShanten]) =>
    html(
      patternShanten === shanten ? "span.tag.gold" : "span.tag",
      {},
      `${getPatternName(pattern)} · ${formatShanten(patternShanten)}`,
    ),
  );
  const detail =
    shanten < 0
      ? patterns.map(getPatternName).join(" / ")
      : translate(discards ? "shanten.discard" : shanten ? "shanten.notReady" : "shanten.ready", shanten);
  const summaryPanel = html(
    "section.panel.shanten-summary",
    {},
    html("h2", {}, formatShanten(shanten)),
    html("p.grow", {}, detail),
    html(".row", {}, patternTags, analysis.furiten && html("span.tag.alarm", {}, translate("furiten"))),
  );
  return [
    summaryPanel,
    decompositions?.length > 0 && renderSection(translate("decompositions"), decompositions.map(renderDecomposition)),
    waits?.length > 0 &&
      renderSection(
        translate("waits", useful_count),
        html(
          "ul.list.waits",
          {},
          waits.map((wait) => renderWaitRow(wait, onDraw)),
        ),
      ),
    shanten > 0 && useful && renderSection(translate("useful", useful_count), renderDraws(useful, onDraw)),
    shanten >= 0 &&
      discards &&
      renderSection(
        translate("discards"),
        html(
          "ol.list.discards",
          {},
          discards.map((discard) => renderDiscardRow(discard, shanten, onDiscard)),
        ),
      ),
  ];
}

function renderDraws(draws, onDraw) {
  const renderDraw = ({ tile: name, live }) =>
    html(
      live ? ".draw" : ".draw.dead",
      {},
      renderTile(name, live > 0 && (() => onDraw(name))),
      html("small", {}, live),
    );
  return html(".draws", {}, draws.map(renderDraw));
}

function renderDecomposition({ pattern, groups }) {
  const groupElements = groups.map((group) =>
    html(
      ".tiles",
      {},
      group.map((name) => renderTile(name)),
    ),
  );
  return html(".layout", {}, groupElements, html("small.muted", {}, getPatternName(pattern)));
}

function renderWaitRow(wait, onDraw) {
  return html(
    "li",
    {},
    renderDraws([wait], onDraw),
    html(".stack.grow", {}, wait.decompositions.map(renderDecomposition), renderWaitValues(wait)),
  );
}

function renderDiscardRow({ tile: name, shanten, useful, useful_count, furiten }, bestShanten, onDiscard) {
  const metrics = html(
    ".discard-metrics",
    {},
    html(shanten === bestShanten ? "b.gain" : "b.muted", {}, formatShanten(shanten)),
    html("small.muted", {}, translate("live", useful_count)),
    furiten && html("small.loss", {}, translate("furiten")),
  );
  return html(
    "li",
    {},
    renderTile(name, () => onDiscard(name)),
    metrics,
    renderDraws(useful, (drawnName) => onDiscard(name, drawnName)),
  );
}
