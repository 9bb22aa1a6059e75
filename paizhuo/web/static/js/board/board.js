// The board and its seats. Renders the server's snapshots, and contains no game rules.

import { GAMES } from "../api.js";
import { createSprite, setChildren, html, renderIfChanged, formatSigned } from "../dom.js";
import { translate } from "../language.js";
import { renderCardBack, renderCardFan, getRankLabel } from "./cards.js";
import { GAME_LABELS } from "./game_labels.js";
import { renderBoardTurn } from "./moves.js";

export const AVATAR_NAMES = ["tiger", "fox", "panda", "rabbit"];
// Screen positions by seat count, in turn order: anticlockwise from the viewer.
const SEAT_POSITIONS = { 3: ["near", "right", "left"], 4: ["near", "right", "top", "left"] };

export class Board {
  /** `hand` is mounted at the viewer's seat, with `controls` above it and `tools` below it. */
  constructor(game, { hand, controls, tools }) {
    this.game = game;
    this.labels = GAME_LABELS[game];
    this.statusPanel = html(".game-status", { hidden: true });
    this.counter = html("ol.counter", { "aria-label": translate("counter"), hidden: true });
    const seatCount = GAMES[game].seats;
    this.seatSlots = SEAT_POSITIONS[seatCount].map((name) => ({
      name,
      player: html(".player"),
      turn: html(""),
      handArea: html(".seat-hand"),
    }));
    const [nearSlot, ...otherSlots] = this.seatSlots;
    this.surface = html(
      seatCount === 4 ? ".board.four" : ".board",
      {},
      html(".felt", { "aria-hidden": true }, html("span", {}, this.labels.watermark)),
      html(".facts", {}, this.statusPanel, this.counter),
      otherSlots.map(({ name, player, turn, handArea }) =>
        html(`.seat.${name}`, {}, player, html(".zone", {}, handArea, turn)),
      ),
      html(
        ".near",
        {},
        html(".play-area", {}, nearSlot.turn, controls),
        hand,
        nearSlot.player,
        html(".tools", {}, tools),
      ),
    );
    this.element = html("main.board-container", {}, this.surface);
  }

  /** `players` holds each seat's `name`, and optionally `total`, `tags`, `away`, `onSit`, `hasClock`, `openCards`. */
  render(snapshot, viewer, players) {
    this.viewer = viewer;
    this.seatSlots.forEach((slot, offset) => {
      const seat = (viewer + offset) % this.seatSlots.length;
      const turn = snapshot?.last[seat];
      const { openCards, ...player } = players[seat];
      this.#renderPlayer(slot.player, snapshot, seat, viewer, player);
      renderIfChanged(slot.turn, turn ?? null, () => turn && renderBoardTurn(this.game, turn, snapshot.marks));
      slot.turn.firstChild?.classList.toggle("beaten", snapshot.to_beat !== null && snapshot.to_beat !== seat);
      const cardCount = snapshot?.sizes[seat] ?? 0;
      const renderCardBacks = () => html(".backs", {}, Array.from({ length: cardCount }, renderCardBack));
      renderIfChanged(
        slot.handArea,
        openCards ?? cardCount,
        () =>
          cardCount > 0 &&
          (openCards ? renderCardFan(openCards.toReversed(), snapshot.marks, "open") : renderCardBacks()),
      );
    });
    this.statusPanel.hidden = !snapshot;
    if (snapshot)
      renderIfChanged(this.statusPanel, [snapshot.facts, snapshot.stakes, viewer], () =>
        this.labels.renderStatus(snapshot, viewer),
      );
  }

  /** Render the card counter (记牌器). `unseen` holds [rank, copies that the viewer has not seen] pairs. */
  renderCounter(unseen) {
    this.counter.hidden = !unseen;
    const renderCell = ([rank, count]) => {
      const style = `${count === 0 ? "none" : count === this.labels.copiesPerRank ? "full" : ""}.${rank === "大王" ? "big" : ""}`;
      return html(`li.${style}`, {}, html("small", {}, getRankLabel(rank)), html("b", {}, count));
    };
    renderIfChanged(this.counter, unseen, () => unseen?.map(renderCell));
  }

  getPlayerElement(seat) {
    return this.seatSlots.at(seat - this.viewer).player;
  }

  #renderPlayer(element, snapshot, seat, viewer, { name, total, tags = [], away, onSit, hasClock }) {
    const isInProgress = snapshot && snapshot.phase !== "finished";
    const cardCount = snapshot?.sizes[seat];
    const isLowOnCards = isInProgress && cardCount > 0 && cardCount <= this.labels.lowCardThreshold;
    const role = snapshot ? this.labels.getRole(snapshot, seat, viewer) : {};
    element.classList.toggle("acting", Boolean(isInProgress && snapshot.current === seat));
    element.classList.toggle("away", Boolean(away));
    const avatar = onSit
      ? html("button.face.vacant", { onclick: onSit }, translate("seat.take"))
      : createSprite("faces", AVATAR_NAMES[seat], "face");
    const countBadge =
      cardCount > 0 &&
      html(isLowOnCards ? "span.count.low" : "span.count", { title: translate("cards.left", cardCount) }, cardCount);
    setChildren(
      element,
      element.querySelector(".bubble"),
      html(
        ".portrait",
        {},
        avatar,
        role.hasCap && createSprite("faces", "cap", "cap"),
        countBadge,
        hasClock && html("span.clock", { role: "timer" }),
      ),
      html(
        ".nameplate",
        {},
        html("b.clip", { title: name }, html("bdi", {}, name)),
        total != null && html("small", {}, formatSigned(total)),
      ),
      html(
        ".tags",
        {},
        role.name && html(role.isHighlighted ? "span.tag.gold" : "span.tag", {}, role.name),
        snapshot && this.labels.renderBadges(snapshot, seat),
        isLowOnCards && seat !== viewer && html("span.tag.alarm", {}, translate("cards.left", cardCount)),
        tags.map((tag) => (tag instanceof Node ? tag : html("span.tag", {}, tag))),
      ),
    );
  }
}
