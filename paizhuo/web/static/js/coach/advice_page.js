// The advice page, which follows a game played elsewhere. The user has seat 0.
// The game is a list of [name, value] entries in the URL, so an undo removes the last entry.

import { GAMES, requestJson } from "../api.js";
import { getRank } from "../board/cards.js";
import { getMoveName } from "../board/moves.js";
import { formatPercent, html, setChildren } from "../dom.js";
import { formatError, getKindName, translate } from "../language.js";
import { loadSetting } from "../storage.js";
import { createButton, renderPageLayout } from "../widgets.js";
import { FACE_RANKS, Keypad, WILD, renderEnteredCards } from "./keypad.js";

const SEAT_NAMES = {
  doudizhu: ["you", "neighbor.next", "neighbor.previous"],
  guandan: ["you", "neighbor.next", "neighbor.opposite", "neighbor.previous"],
};
const HAND_SIZES = { doudizhu: [17, 20], guandan: [27] };
const BIDS = [0, 1, 2, 3];
const KITTY_SIZE = 3;

export async function renderAdvicePage(signal, query = "") {
  const page = new AdvicePage(signal);
  page.enqueue(() => [...new URLSearchParams(query)], { keepsInvalidEntries: true });
  return renderPageLayout(page.element);
}

/** Return the body of the API request for `entries`, or null while the setup is incomplete. */
function createRequest(entries) {
  const values = new URLSearchParams(entries);
  const getNumber = (name) => (values.has(name) ? Number(values.get(name)) : undefined);
  const isComplete = ["landlord", "first", "leader", "refused"].some((name) => values.has(name));
  if (!isComplete) return null;
  return {
    game: values.get("game"),
    language: loadSetting("language"),
    hand: values.get("hand"),
    plays: values.getAll("play"),
    landlord: getNumber("landlord"),
    first_bidder: getNumber("first"),
    bids: values.getAll("bid"),
    kitty: values.get("kitty") ?? "",
    level: values.get("level") ?? undefined,
    leader: getNumber("leader"),
    previous: values.getAll("previous").map(Number),
    refused: values.get("refused") === "1",
    transfers: values.getAll("give"),
  };
}

class AdvicePage {
  element = html(".stack.coach");
  entries = [];
  draft = [];
  #queue = Promise.resolve();

  constructor(signal) {
    this.signal = signal;
    this.render();
  }

  get values() {
    return new URLSearchParams(this.entries);
  }

  get game() {
    return Object.hasOwn(GAMES, this.values.get("game")) ? this.values.get("game") : null;
  }

  /** Replace the entries with `update(entries)` if the server accepts them. Updates run in order. */
  enqueue(update, { draft = [], keepsInvalidEntries = false } = {}) {
    this.#queue = this.#queue.then(async () => {
      const entries = update(this.entries);
      const request = createRequest(entries);
      this.element.ariaBusy = true;
      try {
        this.advice = request && (await requestJson("advice", request));
        Object.assign(this, { entries, error: null });
      } catch (error) {
        if (error.code === "kitty_needed") Object.assign(this, { entries, advice: null, error: null });
        else if (keepsInvalidEntries) Object.assign(this, { entries, advice: null, error });
        else Object.assign(this, { error, draft });
      }
      this.element.ariaBusy = false;
      if (this.signal.aborted) return;
      history.replaceState(null, "", `#/advice/${this.values}`);
      this.render();
    });
  }

  addEntries(...added) {
    const { draft } = this;
    this.setDraft([]);
    this.enqueue((entries) => [...entries, ...added], { draft });
  }

  undo() {
    this.setDraft([]);
    this.enqueue((entries) => entries.slice(0, -1), { keepsInvalidEntries: true });
  }

  setDraft(draft) {
    this.draft = draft;
    this.renderDraft?.();
  }

  getSeatName(seat) {
    return translate(SEAT_NAMES[this.game][seat]);
  }

  render() {
    this.renderDraft = null;
    const restart = () => {
      this.setDraft([]);
      this.enqueue(() => []);
    };
    const toolbar = html(
      ".row",
      {},
      html("h2.grow", {}, translate("advice")),
      createButton(translate("undo"), () => this.undo(), "quiet"),
      createButton(translate("advice.restart"), restart, "quiet"),
    );
    const errorText = this.error && html("p.loss", { role: "alert" }, this.formatEntryError());
    const input = html(".panel.stack.entry", {}, errorText, this.renderStep());
    setChildren(this.element, toolbar, this.advice && this.renderGameState(), input);
  }

  formatEntryError() {
    const { code, message } = this.error;
    // The table's text for `not_in_hand` speaks of the user's own hand.
    const isRuleError = ["not_in_hand", "does_not_beat", "not_a_play"].includes(code);
    return formatError(isRuleError ? { code: "impossible", message, chinese: this.error.chinese } : this.error);
  }

  /** Render the question that the entries have not answered yet. */
  renderStep() {
    const { game, values, advice } = this;
    if (!game) return this.renderQuestion(translate("advice.game"), "game", Object.keys(GAMES), translate);
    if (game === "guandan" && !values.has("level"))
      return this.renderQuestion(translate("advice.level"), "level", FACE_RANKS, String);
    if (!values.has("hand")) return this.renderHandEntry();
    if (!createRequest(this.entries))
      return game === "doudizhu" ? this.renderRoleQuestions() : this.renderLeadQuestions();
    if (game === "doudizhu" && !values.has("kitty") && advice?.phase !== "bidding") return this.renderKittyEntry();
    if (!advice) return null;
    if (advice.phase === "finished") return html("p", {}, translate("advice.finished"));
    const prompt = translate(`advice.${advice.phase}`, this.getSeatName(advice.current_player));
    if (advice.phase === "bidding")
      return this.renderQuestion(prompt, "bid", BIDS, (key) => getMoveName(game, { kind: "bid", key }));
    const passButton = createButton(getKindName(game, "pass"), () => this.addEntries(["play", "pass"]));
    passButton.disabled = !advice.may_pass;
    return this.renderCardEntry(this.getTurnEntryName(), () => prompt, Boolean, passButton);
  }

  getTurnEntryName() {
    return { bidding: "bid", tribute: "give", playing: "play" }[this.advice.phase];
  }

  renderQuestion(prompt, name, options, getLabel) {
    const buttons = options.map((option) => createButton(getLabel(option), () => this.addEntries([name, option])));
    return [html("h3", {}, prompt), html(".row.answers", { "data-question": name }, buttons)];
  }

  renderSeatQuestion(prompt, name, excludedSeats = []) {
    const seats = [...SEAT_NAMES[this.game].keys()].filter((seat) => !excludedSeats.includes(String(seat)));
    return this.renderQuestion(prompt, name, seats, (seat) => this.getSeatName(seat));
  }

  renderRoleQuestions() {
    return [
      this.renderSeatQuestion(translate("advice.landlord"), "landlord"),
      this.renderSeatQuestion(translate("advice.firstBidder"), "first"),
    ];
  }

  renderLeadQuestions() {
    const previous = this.values.getAll("previous");
    if (previous.length === SEAT_NAMES.guandan.length)
      return this.renderQuestion(translate("advice.refused"), "refused", [0, 1], (flag) =>
        translate(flag ? "yes" : "no"),
      );
    const position = translate(`finishPosition.${previous.length + 1}`);
    return [
      !previous.length && this.renderSeatQuestion(translate("advice.leader"), "leader"),
      this.renderSeatQuestion(translate("advice.previous", position), "previous", previous),
    ];
  }

  renderHandEntry() {
    const sizes = HAND_SIZES[this.game];
    const getPrompt = (count) => translate("advice.hand", count, sizes.find((size) => size >= count) ?? sizes.at(-1));
    return this.renderCardEntry("hand", getPrompt, (count) => sizes.includes(count));
  }

  renderKittyEntry() {
    const skipButton = this.advice && createButton(translate("skip"), () => this.addEntries(["kitty", ""]));
    const getPrompt = (count) => translate("advice.kitty", count);
    return this.renderCardEntry("kitty", getPrompt, (count) => count === KITTY_SIZE, skipButton);
  }

  /** Render the keypad for the entry `name`. `getPrompt` and `isComplete` take the number of cards tapped. */
  renderCardEntry(name, getPrompt, isComplete, otherButton) {
    if (this.keypadGame !== this.game) {
      this.keypadGame = this.game;
      this.keypad = new Keypad(
        this.game,
        (card) => this.setDraft([...this.draft, card]),
        () => this.setDraft(this.draft.slice(0, -1)),
      );
    }
    this.keypad.setCounts(this.advice?.unseen);
    const [heading, cards] = [html("h3"), html(".draft.grow")];
    const doneButton = createButton(translate("done"), () => this.addEntries([name, this.draft.join(" ")]), "primary");
    this.renderDraft = () => {
      setChildren(heading, getPrompt(this.draft.length));
      setChildren(cards, renderEnteredCards(this.draft));
      doneButton.disabled = !isComplete(this.draft.length);
    };
    this.renderDraft();
    return [html(".row", {}, heading, cards), this.keypad.element, html(".row.answers", {}, otherButton, doneButton)];
  }

  renderGameState() {
    const { advice, game } = this;
    const renderSeat = (size, seat) => {
      const turn = advice.turns.findLast((candidate) => candidate.seat === seat);
      const role = advice.facts.landlord === seat ? ` · ${translate("landlord")}` : "";
      return html(
        seat === advice.current_player ? ".neighbor.current" : ".neighbor",
        {},
        html("h3", {}, this.getSeatName(seat) + role),
        html("small.muted", {}, translate("cards.left", size)),
        turn && this.renderMove({ ...turn, cards: this.removeSuits(turn.cards) }),
      );
    };
    const isAnswered = game === "guandan" || advice.phase === "bidding" || this.values.has("kitty");
    const choices = isAnswered ? advice.choices : [];
    return html(
      ".stack.situation",
      {},
      html(".neighbors", {}, advice.sizes.map(renderSeat)),
      renderEnteredCards(/[♠♥♣♦]/.test(this.values.get("hand")) ? advice.hand : this.removeSuits(advice.hand)),
      html(".neighbors", {}, choices.map(this.renderChoiceButton, this)),
      choices.map((choice) => html("p.reason", {}, this.renderMove(choice), " ", choice.reason)),
      [...advice.notes, translate("advice.unseen")].map((note) => html("small.muted", {}, note)),
    );
  }

  /** The server guesses the suits that were not entered, so they are not shown. */
  removeSuits(cards) {
    return cards.map((card) => (card === this.advice.marks.wild ? WILD : getRank(card)));
  }

  renderMove(move) {
    return move.cards.length ? renderEnteredCards(move.cards) : html("b", {}, getMoveName(this.game, move));
  }

  renderChoiceButton(choice) {
    return html(
      "button.choice",
      { onclick: () => this.addEntries([this.getTurnEntryName(), choice.move]), "data-move": choice.move },
      this.renderMove(choice),
      choice.win_chance !== null && html("b.gain", {}, formatPercent(choice.win_chance)),
    );
  }
}
