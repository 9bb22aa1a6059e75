// Turn controls: selection feedback, hints and action buttons. The server does all validation.

import { renderCardFan, getRankLabel } from "../board/cards.js";
import { Hand } from "../board/hand.js";
import { getMoveName } from "../board/moves.js";
import { setChildren, html, renderIfChanged } from "../dom.js";
import { formatError, getKindName, translate } from "../language.js";
import { loadSetting } from "../storage.js";
import { createButton, showError, showDialog } from "../widgets.js";

const AUTO_PASS_MS = { slow: 1400, normal: 1000, fast: 500, instant: 0 };
const RANK_KEYS = {
  ...Object.fromEntries([..."23456789jqka"].map((key) => [key, [key.toUpperCase()]])),
  0: ["10"],
  t: ["10"],
  w: ["小王", "大王"],
};

export class TurnControls {
  #sendRequest;
  #state;
  #turnKey = "";
  #pendingValidation = Promise.resolve({ readings: [] });
  #hints;
  #hintIndex = 0;
  #autoPassTimer;
  #readingDialog;
  #onSelectionChange;

  constructor(sendRequest, onSelectionChange) {
    this.#onSelectionChange = onSelectionChange;
    this.#sendRequest = sendRequest;
    this.hand = new Hand(() => this.#validateSelection());
    this.statusLine = html("p.pattern", { role: "status" });
    this.actions = html(".actions");
    this.element = html(".controls", {}, this.statusLine, this.actions);
    this.keyHandlers = {
      ...Object.fromEntries(
        Object.entries(RANK_KEYS).map(([key, ranks]) => [key, () => this.hand.selectRank(...ranks)]),
      ),
      ArrowLeft: () => this.hand.moveCursor(-1),
      ArrowRight: () => this.hand.moveCursor(1),
      " ": () => this.hand.toggleAtCursor(),
      Enter: () => this.#playSelection(),
      b: () => this.#focusNextBid(),
      h: () => this.#selectNextHint(),
      p: () => this.#passTurn(),
    };
  }

  /** The player's available actions, or null if it is another seat's turn or autoplay is on. */
  get #options() {
    const { scene: snapshot, me } = this.#state ?? {};
    return snapshot && !me.autoplay ? snapshot.options : null;
  }

  async getSelectionReadings() {
    return (await this.#pendingValidation).readings;
  }

  render(state) {
    this.#state = state;
    const options = this.#options;
    const turnKey = JSON.stringify([state.deal, state.scene?.step, options, state.me.autoplay]);
    if (turnKey === this.#turnKey) return;
    this.#turnKey = turnKey;
    this.#hints = null;
    this.#hintIndex = 0;
    this.#readingDialog?.close();
    clearTimeout(this.#autoPassTimer);
    const isOnAutoplay = state.me.autoplay && state.scene?.hand.length > 0 && state.scene.phase !== "finished";
    const stopAutoplay = () => this.#sendRequest("autoplay", { on: false }).catch(showError);
    renderIfChanged(this.actions, isOnAutoplay || turnKey, () =>
      isOnAutoplay
        ? createButton(translate("autoplay.stop"), stopAutoplay, "stop-autoplay")
        : options && this.#renderButtons(options),
    );
    this.#validateSelection();
    if (options?.stuck && loadSetting("autoPass"))
      this.#autoPassTimer = setTimeout(() => this.#submitAction("pass"), AUTO_PASS_MS[state.pace]);
  }

  /** Clear the turn key, so that the next state reinitializes the controls. */
  reset() {
    this.#turnKey = "";
    clearTimeout(this.#autoPassTimer);
  }

  #renderButtons({ bids, gift: transferKind, may_pass: canPass, stuck: mustPass }) {
    const { game } = this.#state;
    if (bids.length) {
      return bids.map((bid) =>
        createButton(getMoveName(game, bid), () => this.#submitAction(bid.action), bid.key ? "primary" : ""),
      );
    }
    // Each button has the same position on every turn.
    const passLabel = mustPass ? translate("pass.forced") : getKindName(game, "pass");
    const playLabel = translate(transferKind ? `give.${transferKind}` : "play");
    return [
      createButton(passLabel, () => this.#passTurn(), canPass ? "pass" : "pass.absent"),
      createButton(translate("hint"), () => this.#selectNextHint(), mustPass ? "absent" : ""),
      createButton(playLabel, () => this.#playSelection(), mustPass ? "absent" : "primary.play", { disabled: true }),
    ];
  }

  async #validateSelection() {
    const cards = this.hand.selection;
    this.#onSelectionChange();
    const response = cards.length ? this.#sendRequest("check", { cards }) : Promise.resolve({ readings: [] });
    const validation = (this.#pendingValidation = response.catch((error) => ({ readings: [], error })));
    const { readings, error } = await validation;
    if (validation !== this.#pendingValidation) return;
    const transferKind = this.#options?.gift;
    const names = [...new Set(readings.map((reading) => getMoveName(this.#state.game, reading)))];
    const isWatching = this.#state.scene?.watching && this.#state.scene.phase !== "finished";
    const idleText = isWatching ? translate("watching") : transferKind && translate(`give.${transferKind}.prompt`);
    setChildren(this.statusLine, error ? formatError(error) : names.join(" / ") || idleText);
    this.statusLine.classList.toggle("wrong", Boolean(error));
    this.actions.querySelector(".play")?.toggleAttribute("disabled", !readings.length);
  }

  #focusNextBid() {
    const buttons = this.#options?.bids.length ? [...this.actions.querySelectorAll(".primary")] : [];
    buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length]?.focus();
  }

  async #selectNextHint() {
    const turnKey = this.#turnKey;
    if (!this.#options || this.#options.bids.length) return;
    this.#hints ??= this.#sendRequest("hints");
    try {
      const hints = await this.#hints;
      if (turnKey === this.#turnKey && hints.length) this.hand.select(hints[this.#hintIndex++ % hints.length].cards);
    } catch (error) {
      this.#hints = null;
      showError(error);
    }
  }

  async #playSelection() {
    const turnKey = this.#turnKey;
    const readings = await this.getSelectionReadings();
    if (!this.#options || this.#options.bids.length || turnKey !== this.#turnKey) return;
    if (readings.length === 1) this.#submitAction(readings[0].action);
    if (readings.length > 1) this.#showReadingDialog(readings);
  }

  #showReadingDialog(readings) {
    const { game, scene: snapshot } = this.#state;
    const renderOption = (reading) => {
      const label = html(
        "span",
        {},
        getMoveName(game, reading),
        html("small.muted", {}, translate("choose.top", getRankLabel(reading.top))),
      );
      return html(
        "button.reading",
        { onclick: () => this.#submitAction(reading.action) },
        renderCardFan(reading.cards, snapshot.marks, "", reading.stands_for),
        label,
      );
    };
    this.#readingDialog = showDialog(translate("choose"), readings.map(renderOption));
    this.#readingDialog.querySelector(".reading").focus();
  }

  #passTurn() {
    const options = this.#options;
    if (!options?.may_pass && !options?.bids.length) return;
    this.hand.select([]);
    this.#submitAction("pass");
  }

  #submitAction(action) {
    const { deal, scene: snapshot } = this.#state;
    // The server rejects a duplicate submission for one turn as `stale`, which needs no error message.
    this.#sendRequest("act", { deal, step: snapshot.step, action }).catch(
      (error) => error.code === "stale" || showError(error),
    );
  }
}
