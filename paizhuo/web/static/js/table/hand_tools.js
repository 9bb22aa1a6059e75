// The tools below the hand: arranging, locked groups, straight flushes, clearing the selection, and autoplay.

import { createIcon, html, setChildren } from "../dom.js";
import { translate } from "../language.js";
import { loadSetting, saveSetting } from "../storage.js";
import { createButton, showToast } from "../widgets.js";

const SUITS = ["♠", "♥", "♣", "♦"];

const renderLabel = (icon, name) => [createIcon(icon), html("span", {}, translate(name))];

export class HandTools {
  #flushes = [];
  #dealKey;
  #handKey;

  /** `sendCommand` resolves to undefined after an error. `hasSets` adds the lock and suit buttons. */
  constructor(controls, sendCommand, hasSets) {
    Object.assign(this, { controls, hand: controls.hand, sendCommand, hasSets });
    const createTool = (name, action) => createButton(renderLabel(name, name), action, `quiet.tool.${name}`);
    this.arrangeButton = createTool("arrange", () => this.toggleArranged());
    this.lockButton = createTool("lock", () => this.toggleLock());
    this.clearButton = createTool("clear", () => this.hand.select([]));
    this.autoplayButton = createTool("autoplay", () => sendCommand("autoplay", { on: !this.state.me.autoplay }));
    this.suitButtons = SUITS.map((suit) =>
      createButton(`${suit}\ufe0e`, () => this.selectNextFlush(suit), "quiet.suit", {
        "aria-label": translate("flush", suit),
        title: translate("flush", suit),
        "data-suit": suit,
      }),
    );
    this.elements = [
      hasSets && [this.suitButtons, this.lockButton],
      this.arrangeButton,
      this.clearButton,
      this.autoplayButton,
    ];
    this.keyHandlers = { s: () => this.toggleArranged(), l: () => hasSets && this.toggleLock() };
  }

  /** Show the hand of `state`. */
  render(state) {
    const { scene: snapshot, table, deal, seat, me } = (this.state = state);
    const { hand } = this;
    const isNewDeal = this.#dealKey !== `${table}/${deal}`;
    this.#dealKey = `${table}/${deal}`;
    if (isNewDeal) hand.clear();
    const hasNewCards = hand.setCards(snapshot?.hand ?? [], snapshot?.marks ?? {});
    if (isNewDeal) for (const names of loadSetting("locks")[this.#dealKey] ?? []) hand.lockGroup(names);
    if (hasNewCards) this.#updateArrangement();
    hand.markAllowedCards(snapshot?.options?.giftable ?? []);
    if (hasNewCards) hand.markReceivedCard(snapshot.facts.transfers?.find(({ to }) => to === seat)?.card);
    const handKey = snapshot?.hand.join();
    if (handKey !== this.#handKey && this.hasSets) {
      this.#handKey = handKey;
      this.#saveLocks();
      this.#updateFlushes(handKey);
    }
    this.arrangeButton.ariaPressed = loadSetting("arranged");
    this.autoplayButton.ariaPressed = me.autoplay;
    this.renderSelection();
  }

  renderSelection() {
    this.clearButton.disabled = !this.hand.selection.length;
    setChildren(this.lockButton.lastChild, translate(this.hand.isSelectionLocked ? "unlock" : "lock"));
    for (const button of this.suitButtons) button.disabled = !this.#listFlushes(button.dataset.suit).length;
  }

  toggleArranged() {
    saveSetting("arranged", (this.arrangeButton.ariaPressed = !loadSetting("arranged")));
    this.#updateArrangement();
  }

  async toggleLock() {
    const { hand } = this;
    if (!hand.selection.length) return showToast(translate("lock.about"));
    if (hand.isSelectionLocked) hand.unlockSelection();
    else hand.lockGroup((await this.controls.getSelectionReadings())[0]?.cards ?? hand.selection);
    hand.select([]);
    this.#saveLocks();
    this.#updateArrangement();
  }

  selectNextFlush(suit) {
    const flushes = this.#listFlushes(suit);
    const selectionKey = this.hand.selection.sort().join();
    const index = flushes.findLastIndex((cards) => cards.toSorted().join() === selectionKey);
    this.hand.select(flushes[index + 1] ?? []);
  }

  #listFlushes(suit) {
    return this.#flushes.filter((cards) => cards.filter((name) => name[0] === suit).length > cards.length / 2);
  }

  async #updateFlushes(handKey) {
    this.#flushes = [];
    const flushes = handKey && (await this.sendCommand("flushes"));
    if (flushes && handKey === this.#handKey) this.#flushes = flushes;
    this.renderSelection();
  }

  async #updateArrangement() {
    const cards = this.hand.unlockedNames;
    const groups = loadSetting("arranged") && cards.length > 0 && (await this.sendCommand("arrange", { cards }));
    this.hand.arrange((loadSetting("arranged") && groups) || null);
  }

  #saveLocks() {
    saveSetting("locks", { [this.#dealKey]: this.hand.lockedNames });
  }
}
