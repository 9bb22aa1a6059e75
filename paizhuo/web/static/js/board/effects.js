// Transient visual effects on the board. With reduced motion, only their text is shown.

import { createSprite, html } from "../dom.js";
import { renderCard } from "./cards.js";

const BANNER_MS = 1200;
const BUBBLE_MS = 3500;
const TRANSFER_MS = 900;
const PARTICLE_COUNT = 18;

function appendTemporarily(parent, element, durationMs) {
  parent.append(element);
  setTimeout(() => element.remove(), durationMs);
  return element;
}

/** Show `text` with the effect `name`: `bomb`, `plane` or `spring`. */
export function showEffect(board, name, text) {
  const renderParticle = (_, index) => html("i", { "--order": index, "--count": PARTICLE_COUNT });
  const artwork =
    name === "plane"
      ? createSprite("icons", "plane", "aircraft")
      : Array.from({ length: PARTICLE_COUNT }, renderParticle);
  const effect = html(`.effect.${name}`, { "aria-hidden": true }, artwork, html(".banner", {}, text));
  appendTemporarily(board.surface, effect, BANNER_MS);
}

export function showBubble(board, seat, text) {
  const playerElement = board.getPlayerElement(seat);
  playerElement.querySelector(".bubble")?.remove();
  appendTemporarily(playerElement, html(".bubble", { role: "status" }, text), BUBBLE_MS);
}

/** Move the `card` of a tribute or a return from one seat to the other. */
export function animateTransfer(board, { from, to, card }, marks) {
  const origin = board.surface.getBoundingClientRect();
  const getKeyframe = (seat) => {
    const { x, y } = board.getPlayerElement(seat).querySelector(".portrait").getBoundingClientRect();
    return { translate: `${x - origin.x}px ${y - origin.y}px` };
  };
  const element = html(".travelling-card", { "aria-hidden": true }, renderCard(card, marks));
  appendTemporarily(board.surface, element, TRANSFER_MS).animate([from, to].map(getKeyframe), {
    duration: TRANSFER_MS,
    easing: "ease-in-out",
    fill: "forwards",
  });
}
