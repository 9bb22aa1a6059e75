// DOM construction. Strings always become text nodes, so user input is never parsed as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

function initializeElement(element, classes, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") || (value !== false && value != null)) element.setAttribute(name, value);
  }
  element.classList.add(...classes.filter(Boolean));
  return setChildren(element, children);
}

/** Create an HTML element, as in `html("p.muted", {title}, "text")`. The default tag is `div`. */
export function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return initializeElement(document.createElement(tag || "div"), classes, attributes, children);
}

export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return initializeElement(document.createElementNS(SVG_NAMESPACE, tag), classes, attributes, children);
}

/** Replace the children of `element`. Nested arrays are flattened, and falsy values other than 0 are skipped. */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Call `render` only if `renderState` has changed, so that `element` keeps its focus and running animations. */
export function renderIfChanged(element, renderState, render) {
  const key = JSON.stringify(renderState);
  if (element.renderKey !== key) setChildren(element, render());
  element.renderKey = key;
}

/** Create an SVG element that references the symbol `name` in art/`spriteSheet`.svg. */
export function createSprite(spriteSheet, name, className) {
  return svg(`svg.${className}`, { "aria-hidden": true }, svg("use", { href: `art/${spriteSheet}.svg#${name}` }));
}

export const createIcon = (name) => createSprite("icons", name, "icon");

export const formatSigned = (number) => (number > 0 ? `+${number}` : String(number).replace("-", "−"));
export const formatPercent = (probability) => `${Math.round(probability * 100)}%`;
