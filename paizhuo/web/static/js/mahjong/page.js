// The Mahjong page: entry by click or text, the hand's analysis and its score. The URL holds all of the input.

import { requestJson } from "../api.js";
import { setChildren, html } from "../dom.js";
import { formatError, translate } from "../language.js";
import { createUrlUpdater } from "../url_state.js";
import { createButton, createSegmentedControl, createSwitch, renderPageLayout } from "../widgets.js";
import { getScoringFields, renderConditions, renderRulesControl } from "./conditions.js";
import { renderAnalysis, formatShanten } from "./report.js";
import { renderScore } from "./score.js";
import { formatMpsz, SUITS, renderTile } from "./tiles.js";

const EXAMPLES = [
  "1112345678999m",
  "3456m23478p4557s6z",
  "112233p445566s7m",
  "123m456p789s11z [555z]",
  "19m19p19s1234567z",
];
const MAX_HAND_SIZE = 14;
const COPY_COUNT = 4;
const TEXT_FIELDS = ["hand", "seen", "discards"];
const SIDE_PARTS = ["wild", "dora", "ura", "discards", "seen"];
const MELD_SIZES = { chow: 3, pung: 3, kong: 4, concealed: 4 };
const TARGETS = ["hand", ...Object.keys(MELD_SIZES), "seen", "discards", "wild", "dora", "ura"];

const listSuitTiles = (suit) => Array.from({ length: suit === "z" ? 7 : 9 }, (_, index) => `${index + 1}${suit}`);
const removeOne = (items, item) => items.toSpliced(items.indexOf(item), 1);
const formatMeld = ({ tiles, concealed }) => (concealed ? `{${formatMpsz(tiles)}}` : `[${formatMpsz(tiles)}]`);

export async function renderMahjongPage(signal, query = "") {
  return new MahjongPage(new URLSearchParams(query), signal).element;
}

class MahjongPage {
  tiles = Object.fromEntries(["hand", "melds", ...SIDE_PARTS].map((part) => [part, []]));
  target = "hand";
  exampleIndex = 0;

  constructor(values, signal) {
    this.values = values;
    this.updateUrl = createUrlUpdater(() => `#/mahjong/${values}`, signal);
    this.rack = html(".rack.guarded");
    this.sideTiles = html(".side-tiles.guarded");
    this.status = html("p", { role: "status" });
    this.results = html(".stack.results.guarded");
    this.conditions = html(".stack.conditions");
    this.inputs = TEXT_FIELDS.map((name) => this.createInput(name));
    this.targets = createSegmentedControl(
      TARGETS.map((name) => [name, translate(`target.${name}`)]),
      this.target,
      (name) => (this.target = name),
    );
    const palette = SUITS.map((suit) =>
      html(
        ".tiles",
        {},
        listSuitTiles(suit).map((name) => renderTile(name, () => this.enterTile(name))),
      ),
    );
    const loadHand = (hand) =>
      this.setValues({ ...Object.fromEntries([...SIDE_PARTS, "win"].map((part) => [part, ""])), hand });
    const setRules = (rules) => {
      this.setValues({ rules });
      this.renderConditions();
    };
    const entryPanel = html(
      "section.panel.stack.mahjong-entry",
      {},
      this.targets,
      html(".palette", {}, palette),
      html(
        ".row",
        {},
        createButton(translate("example"), () => loadHand(EXAMPLES[this.exampleIndex++ % EXAMPLES.length]), "quiet"),
        createButton(translate("clear.all"), () => loadHand(""), "quiet"),
        html(
          ".grow",
          {},
          createSwitch(translate("autoDraw"), values.has("draw"), (isOn) => this.setValues({ draw: isOn ? "1" : "" })),
        ),
      ),
      renderRulesControl(values, setRules),
      this.conditions,
      this.inputs.map((input) => html("label.field", {}, html("h3", {}, translate(`target.${input.name}`)), input)),
    );
    this.element = renderPageLayout(
      html("h1", {}, translate("mahjong")),
      html("section.hand-display", {}, this.rack, this.sideTiles, this.status),
      html(".analysis-layout", {}, entryPanel, this.results),
    );
    this.renderConditions();
    this.updateAnalysis();
  }

  get tileCount() {
    return this.tiles.hand.length + 3 * this.tiles.melds.length;
  }

  get isRiichi() {
    return Boolean(getScoringFields(this.values).rules?.startsWith("riichi"));
  }

  createInput(name) {
    return html("input", {
      type: "text",
      name,
      value: this.values.get(name),
      maxlength: 300,
      placeholder: translate(`${name}.example`),
      oninput: (event) => this.setValues({ [name]: event.target.value }),
      autocapitalize: "off",
      autocomplete: "off",
      spellcheck: "false",
    });
  }

  renderConditions() {
    setChildren(
      this.conditions,
      renderConditions(this.values, (name, value) => this.setValues({ [name]: value })),
    );
    for (const name of ["dora", "ura"]) this.targets.children[TARGETS.indexOf(name)].disabled = !this.isRiichi;
    if (!this.isRiichi && ["dora", "ura"].includes(this.target)) this.targets.firstChild.click();
  }

  /** Apply `changes` to the URL parameters. With `isNewEntry`, Back returns to the previous ones. */
  setValues(changes, isNewEntry = false) {
    for (const [name, value] of Object.entries(changes)) {
      if (value) this.values.set(name, value);
      else this.values.delete(name);
    }
    for (const input of this.inputs)
      if (input.value !== (this.values.get(input.name) ?? "")) input.value = this.values.get(input.name) ?? "";
    this.updateUrl(isNewEntry);
    this.updateAnalysis();
  }

  setTiles(parts, otherValues = {}, isNewEntry = false) {
    const tiles = (this.tiles = { ...this.tiles, ...parts });
    const hand = [formatMpsz(tiles.hand), ...tiles.melds.map(formatMeld)].join(" ").trim();
    const sideTexts = SIDE_PARTS.filter((part) => part in parts).map((part) => [part, formatMpsz(tiles[part])]);
    this.setValues({ hand, ...Object.fromEntries(sideTexts), ...otherValues }, isNewEntry);
  }

  /** Add the tile `name` to the current target. A chow starts at it, or ends at 9. */
  enterTile(name) {
    const { target, tiles } = this;
    if (target === "hand") return this.drawTile(name);
    if (!(target in MELD_SIZES))
      return this.setTiles({ [target]: target === "wild" ? [name] : [...tiles[target], name] });
    if (this.tileCount + 3 > MAX_HAND_SIZE || (target === "chow" && name[1] === "z")) return;
    const getMeldTile = (_, index) => (target === "chow" ? `${Math.min(name[0], 7) + index}${name[1]}` : name);
    const meld = { tiles: Array.from({ length: MELD_SIZES[target] }, getMeldTile), concealed: target === "concealed" };
    this.setTiles({ melds: [...tiles.melds, meld] });
  }

  drawTile(name) {
    if (this.tileCount < MAX_HAND_SIZE) this.setTiles({ hand: [...this.tiles.hand, name] }, { win: name });
  }

  tryDiscard(name, drawnName) {
    const drawnTile = drawnName ?? (this.values.has("draw") ? this.selectRandomTile() : undefined);
    const hand = [...removeOne(this.tiles.hand, name), ...(drawnTile ? [drawnTile] : [])];
    this.setTiles({ hand, discards: [...this.tiles.discards, name] }, { win: drawnTile }, true);
  }

  /** Return one of the tiles that are not visible, each with the same probability. */
  selectRandomTile() {
    const { hand, melds, seen, discards, dora } = this.tiles;
    const visible = [hand, melds.map((meld) => meld.tiles), seen, discards, dora]
      .flat(2)
      .map((name) => name.replace("0", "5"));
    const isInSet = (name) => !(this.values.get("rules")?.includes("three_players") && /[2-8]m/.test(name));
    const countLiveCopies = (name) => Math.max(0, COPY_COUNT - visible.filter((other) => other === name).length);
    const wall = SUITS.flatMap(listSuitTiles)
      .filter(isInSet)
      .flatMap((name) => Array(countLiveCopies(name)).fill(name));
    return wall[Math.floor(Math.random() * wall.length)];
  }

  async updateAnalysis() {
    const query = String(this.values);
    const fields = [...TEXT_FIELDS, "wild", "win", ...(this.isRiichi ? ["dora", "ura"] : [])];
    const texts = Object.fromEntries(fields.map((name) => [name, this.values.get(name) ?? ""]));
    const response = await requestJson("mahjong", { ...texts, ...getScoringFields(this.values) }).catch((error) => ({
      ...this.tiles,
      error,
    }));
    if (query !== String(this.values)) return;
    const { analysis, score, error, ...tiles } = response;
    this.tiles = tiles;
    this.renderTiles();
    setChildren(this.status, this.renderStatus(analysis, error));
    const handlers = {
      onDiscard: (name, drawnName) => this.tryDiscard(name, drawnName),
      onDraw: (name) => this.drawTile(name),
    };
    setChildren(
      this.results,
      score && renderScore(score, tiles.hand, (win) => this.setValues({ win })),
      analysis && renderAnalysis(analysis, handlers),
    );
  }

  renderTiles() {
    const { hand, melds } = this.tiles;
    const renderRemovable = (name, part, item = name) =>
      renderTile(name, () => this.setTiles({ [part]: removeOne(this.tiles[part], item) }));
    const renderPart = (part) =>
      html(
        ".tiles",
        {},
        this.tiles[part].map((name) => renderRemovable(name, part)),
      );
    const renderMeld = (meld) =>
      html(
        meld.concealed ? ".tiles.concealed" : ".tiles",
        {},
        meld.tiles.map((name) => renderRemovable(name, "melds", meld)),
      );
    const width = hand.length + melds.reduce((sum, meld) => sum + meld.tiles.length + 0.3, 0);
    this.rack.style.setProperty("--count", Math.max(MAX_HAND_SIZE, width));
    setChildren(this.rack, renderPart("hand"), melds.map(renderMeld));
    const parts = SIDE_PARTS.filter((part) => this.tiles[part].length);
    setChildren(
      this.sideTiles,
      parts.map((part) => [html("small", {}, translate(`target.${part}`)), renderPart(part)]),
    );
  }

  renderStatus(analysis, error) {
    if (error?.code === "wrong_count") return translate("tiles.count", this.tileCount);
    if (error) return html("span.loss", {}, formatError(error));
    return analysis.unlisted_melds
      ? translate("tiles.short", this.tileCount, analysis.unlisted_melds)
      : html("b", {}, formatShanten(analysis.shanten));
  }
}
