// The viewer's hand: its groups, and selection by pointer or keyboard.

import { html } from "../dom.js";
import { translate } from "../language.js";
import { renderCard, getRank } from "./cards.js";
import { computeColumnLayout, computeRowLayout } from "./hand_layout.js";

const DOUBLE_TAP_MS = 350;

const getCardName = (element) => element.dataset.card;
const isSelected = (element) => element.ariaSelected === "true";

export class Hand {
  #sortedCards = [];
  #lockedGroups = [];
  #arrangedGroups = null;
  #cursorIndex = -1;
  #onchange;

  /** Without `onchange`, the hand is read-only. */
  constructor(onchange) {
    this.#onchange = onchange;
    const role = onchange ? { role: "listbox", "aria-multiselectable": true, tabindex: 0 } : { role: "group" };
    this.element = html(onchange ? ".hand.live" : ".hand", { ...role, "aria-label": translate("hand") });
    new ResizeObserver(() => this.#updateLayout()).observe(this.element);
    if (onchange) this.#bindPointerEvents();
  }

  get #unlockedCards() {
    return this.#sortedCards.filter((element) => !this.#findLockedGroup(element));
  }

  get #groups() {
    const unlockedCards = this.#unlockedCards;
    return [...this.#lockedGroups, ...retainCards(this.#arrangedGroups ?? groupByRank(unlockedCards), unlockedCards)];
  }

  get #cards() {
    return this.#groups.flat();
  }

  get selection() {
    return this.#cards.filter(isSelected).map(getCardName);
  }

  get unlockedNames() {
    return this.#unlockedCards.map(getCardName);
  }

  get lockedNames() {
    return this.#lockedGroups.map((group) => group.map(getCardName));
  }

  /** Whether the selection lies within one locked group. */
  get isSelectionLocked() {
    const groups = new Set(this.#sortedCards.filter(isSelected).map((element) => this.#findLockedGroup(element)));
    return groups.size === 1 && !groups.has(undefined);
  }

  setColumns(hasColumns) {
    this.element.classList.toggle("columns", hasColumns);
    this.#updateLayout();
  }

  /** Set the cards to `names`, in ascending order. Returns true if any is new, which resets the arrangement. */
  setCards(names, marks) {
    if (JSON.stringify(marks) !== JSON.stringify(this.marks)) this.clear();
    this.marks = marks;
    // Of two identical cards, remove the selected one, since it is the one that was played.
    const previousCards = this.#sortedCards.toReversed().sort((a, b) => isSelected(a) - isSelected(b));
    const matchedCards = matchCardElements(names, previousCards);
    const hasNewCards = matchedCards.includes(undefined);
    const cards = matchedCards.map((element, index) => element ?? this.#createCard(names[index], names.length - index));
    if (hasNewCards) this.#arrangedGroups = null;
    for (const element of previousCards) if (!cards.includes(element)) element.remove();
    this.#sortedCards = cards.reverse();
    this.#lockedGroups = retainCards(this.#lockedGroups, cards);
    this.#updateLayout();
    this.element.append(...cards.filter((element) => !element.parentNode));
    return hasNewCards;
  }

  clear() {
    this.#sortedCards = [];
    this.#lockedGroups = [];
    this.element.replaceChildren();
  }

  /** Lay out the unlocked cards in `groups` (arrays of card names), or by rank if `groups` is null. */
  arrange(groups) {
    const cards = groups && matchCardElements(groups.flat(), this.#unlockedCards);
    // Ignore a stale arrangement, computed before the hand changed.
    if (cards && (cards.includes(undefined) || cards.length !== this.#unlockedCards.length)) return;
    this.#arrangedGroups = groups?.map((group) => cards.splice(0, group.length));
    this.#updateLayout();
  }

  /** Lock the cards `names` as a group in that order. Selected cards are taken first, also from other groups. */
  lockGroup(names) {
    const candidates = [
      ...this.#sortedCards.filter(isSelected),
      ...this.#unlockedCards.filter((card) => !isSelected(card)),
    ];
    const group = matchCardElements(names, candidates).filter(Boolean);
    const otherCards = this.#sortedCards.filter((element) => !group.includes(element));
    this.#lockedGroups = retainCards([...retainCards(this.#lockedGroups, otherCards), group], this.#sortedCards);
    this.#updateLayout();
  }

  unlockSelection() {
    this.#lockedGroups = this.#lockedGroups.filter((group) => !group.some(isSelected));
    this.#arrangedGroups = null;
    this.#updateLayout();
  }

  /** Dim every card that is not among `names`, or none if `names` is empty. */
  markAllowedCards(names) {
    for (const element of this.#sortedCards)
      element.classList.toggle("dimmed", names.length > 0 && !names.includes(getCardName(element)));
  }

  markReceivedCard(name) {
    const cards = this.#sortedCards.filter((element) => getCardName(element) === name);
    if (!cards.some((element) => element.matches(".received"))) cards[0]?.classList.add("received");
  }

  select(names) {
    const lockedGroup = this.#lockedGroups.find((group) => !matchCardElements(names, group).includes(undefined));
    const requestedCards = matchCardElements(
      names,
      lockedGroup?.length === names.length ? lockedGroup : this.#cards.reverse(),
    );
    this.#setSelected(this.#cards, (element) => requestedCards.includes(element));
  }

  /** Select one more card of `ranks`, or deselect them all if all are already selected. */
  selectRank(...ranks) {
    const cards = this.#cards.filter((element) => ranks.includes(getRank(getCardName(element))));
    const nextCard = cards.findLast((element) => !isSelected(element));
    this.#setSelected(nextCard ? [nextCard] : cards, () => Boolean(nextCard));
  }

  moveCursor(offset) {
    const cards = this.#cards;
    this.#cursorIndex = (Math.max(this.#cursorIndex, offset < 0 ? 0 : -1) + offset + cards.length) % cards.length;
    cards.forEach((element, index) => element.classList.toggle("cursor", index === this.#cursorIndex));
  }

  toggleAtCursor() {
    this.#toggleCards(this.#cards.filter((element) => element.matches(".cursor")));
  }

  #findLockedGroup(element) {
    return this.#lockedGroups.find((group) => group.includes(element));
  }

  #createCard(name, order) {
    if (!this.#onchange) return renderCard(name, this.marks);
    const element = renderCard(name, this.marks, { role: "option", "aria-selected": false, "--order": order });
    element.classList.add("dealt");
    return element;
  }

  #setSelected(cards, shouldSelect) {
    for (const element of cards) element.ariaSelected = shouldSelect(element);
    this.#onchange();
  }

  #toggleCards(cards) {
    this.#setSelected(cards, (element) => !isSelected(element));
  }

  #updateLayout() {
    if (!this.element.isConnected) return;
    const pixels = parseFloat(getComputedStyle(this.element).fontSize);
    const area = { width: this.element.clientWidth / pixels, height: this.element.clientHeight / pixels, pixels };
    const groups = this.#groups;
    const boxes = this.element.matches(".columns")
      ? computeColumnLayout(groups, area)
      : computeRowLayout(groups, area, Boolean(this.#arrangedGroups || this.#lockedGroups.length));
    groups.flat().forEach((element, index) => {
      const { x, y, width, height, isCovered, hasWideIndex = false } = boxes[index];
      Object.assign(element.style, {
        width: `${width}em`,
        height: `${height}em`,
        translate: `${x}em ${-y}em`,
        zIndex: index,
      });
      element.classList.toggle("covered", isCovered);
      element.classList.toggle("wide-index", hasWideIndex);
      element.classList.toggle("locked", Boolean(this.#findLockedGroup(element)));
    });
  }

  /** A tap toggles a card, and a double tap on one card selects its group. A locked group is selected whole at first. */
  #handleTap(card, isDoubleTap) {
    const lockedGroup = this.#findLockedGroup(card);
    if (lockedGroup?.length > 1 && lockedGroup.every(isSelected))
      this.#setSelected(lockedGroup, (other) => other === card);
    else if (isDoubleTap || (lockedGroup && !lockedGroup.some(isSelected)))
      this.#setSelected(this.#groups.find((group) => group.includes(card)) ?? [], () => true);
    else this.#toggleCards([card]);
  }

  /** A drag toggles a range of a fan, or the cards of columns that it passes over. */
  #bindPointerEvents() {
    let draggedCards = [];
    let anchorCard;
    let lastTap = {};
    const getCardAt = (event) =>
      this.#sortedCards.find((card) => card === document.elementFromPoint(event.clientX, event.clientY));
    const setDraggedCards = (cards) => {
      draggedCards = cards;
      for (const element of this.#sortedCards) element.classList.toggle("in-drag-range", cards.includes(element));
    };
    const listeners = {
      pointerdown: (event) => {
        anchorCard = event.button ? undefined : getCardAt(event);
        setDraggedCards(anchorCard ? [anchorCard] : []);
        this.element.setPointerCapture(event.pointerId);
      },
      pointermove: (event) => {
        const card = draggedCards.length > 0 && getCardAt(event);
        if (!card) return;
        const [start, end] = [anchorCard, card].map((element) => this.#cards.indexOf(element)).sort((a, b) => a - b);
        setDraggedCards(
          this.element.matches(".columns") ? [...new Set([...draggedCards, card])] : this.#cards.slice(start, end + 1),
        );
      },
      pointerup: ({ timeStamp }) => {
        if (draggedCards.length === 1)
          this.#handleTap(anchorCard, lastTap.card === anchorCard && timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS);
        else if (draggedCards.length) this.#toggleCards(draggedCards);
        lastTap = { card: anchorCard, timeStamp };
        setDraggedCards([]);
      },
      pointercancel: () => setDraggedCards([]),
    };
    for (const [type, listener] of Object.entries(listeners)) this.element.addEventListener(type, listener);
  }
}

/** Match each of `names` to a distinct element of that card, or to undefined if none remains. */
function matchCardElements(names, elements) {
  const unmatched = [...elements];
  return names.map((name) => {
    const index = unmatched.findIndex((element) => getCardName(element) === name);
    return index < 0 ? undefined : unmatched.splice(index, 1)[0];
  });
}

function groupByRank(cards) {
  return [...Map.groupBy(cards, (element) => getRank(getCardName(element))).values()];
}

/** Return `groups` with only the elements of `cards`, and without the groups that this leaves empty. */
function retainCards(groups, cards) {
  return groups.map((group) => group.filter((element) => cards.includes(element))).filter((group) => group.length);
}
