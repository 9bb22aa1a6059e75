// UI components shared by several pages.

import { setChildren, html, createIcon } from "./dom.js";
import { formatError, translate } from "./language.js";
import { saveSetting, loadSetting } from "./storage.js";

const TOAST_MS = 4000;
let toastTimer;

export function showToast(text) {
  const toastElement = setChildren(document.getElementById("toast"), text);
  toastElement.togglePopover(false);
  toastElement.showPopover(); // the top layer, above any dialog
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setChildren(toastElement), TOAST_MS);
}

export const showError = (error) => showToast(formatError(error));

/** Render the text of `error`. In Chinese, the server's English diagnostics are collapsed below it. */
export function renderErrorDetails(error) {
  const text = formatError(error);
  const hasDetails = ["bad_record", "no_records"].includes(error.code) && !text.includes(error.message);
  return [
    html("p", { role: "alert" }, text),
    hasDetails && html("details.muted", {}, html("summary", {}, translate("details")), error.message),
  ];
}

/** Create a button. If `action` returns a promise, clicks are ignored until it settles. */
export function createButton(label, action, style = "", attributes = {}) {
  const onclick = async (event) => {
    if (button.ariaBusy === "true") return;
    const result = action(event);
    if (!(result instanceof Promise)) return;
    button.ariaBusy = true;
    await result.finally(() => (button.ariaBusy = false));
  };
  const button = html(`button.button.${style}`, { onclick, ...attributes }, label);
  return button;
}

export function createToggleButton(label, isPressed, onToggle) {
  const toggleState = () => onToggle((button.ariaPressed = button.ariaPressed !== "true"));
  const button = createButton(label, toggleState, "quiet", { "aria-pressed": isPressed });
  return button;
}

export function createSwitch(label, checked, onToggle) {
  const onchange = (event) => onToggle(event.target.checked);
  return html("label.switch", {}, label, html("input", { type: "checkbox", checked, onchange }));
}

/** Create a drop-down list. `options` holds [value, label] pairs. */
export function createSelect(label, options, selectedValue, onSelect) {
  const onchange = (event) => {
    onSelect(options[event.target.selectedIndex][0]);
    event.target.blur(); // otherwise the arrow keys would keep changing the selection
  };
  return html(
    "select",
    { onchange, "aria-label": label },
    options.map(([value, text]) => html("option", { selected: value === selectedValue }, text)),
  );
}

export const renderField = (label, control) => html(".field", {}, html("h3", {}, label), control);

export function copyText(text) {
  // navigator.clipboard is undefined in an insecure context, such as HTTP on a LAN.
  const input = html("input.offscreen", { type: "text", readonly: true, value: text });
  (document.querySelector("dialog[open]") ?? document.body).append(input);
  input.select();
  document.execCommand("copy");
  input.remove();
  showToast(translate("invite.copied"));
}

export function createIconButton(name, label, onclick) {
  return createButton(createIcon(name), onclick, "quiet.round", { title: label, "aria-label": label });
}

export function createIconLink(name, label, href) {
  return html("a.button.quiet.round", { href, title: label, "aria-label": label }, createIcon(name));
}

export function createLanguageButton() {
  const nextLanguage = loadSetting("language") === "zh" ? "en" : "zh";
  const switchLanguage = () => {
    saveSetting("language", nextLanguage);
    dispatchEvent(new Event("hashchange"));
  };
  return createButton({ zh: "中文", en: "EN" }[nextLanguage], switchLanguage, "quiet", { lang: nextLanguage });
}

/** Create a single-selection button group. `options` holds [value, label] pairs. */
export function createSegmentedControl(options, selectedValue, onSelect) {
  const buttons = options.map(([value, label], index) => {
    const onclick = () => {
      buttons.forEach((otherButton, otherIndex) => otherButton.setAttribute("aria-pressed", otherIndex === index));
      onSelect(value);
    };
    return html("button", { onclick, "aria-pressed": value === selectedValue }, label);
  });
  return html(".segments", { role: "group" }, buttons);
}

export function createNameField() {
  const oninput = (event) => saveSetting("name", event.target.value);
  const input = html("input", {
    type: "text",
    maxlength: 24,
    value: loadSetting("name"),
    placeholder: translate("optional"),
    oninput,
  });
  return html("label.field", {}, html("h3", {}, translate("name")), input);
}

export function showDialog(title, ...content) {
  const onclick = (event) => event.target === dialogElement && dialogElement.close();
  const heading = html(
    ".row",
    {},
    html("h2.grow", {}, title),
    createIconButton("close", translate("close"), () => dialogElement.close()),
  );
  const onclose = () => {
    dialogElement.remove();
    document.activeElement.closest(".screen button")?.blur(); // otherwise Enter would open the dialog again
  };
  const dialogElement = html("dialog.panel", { onclick, onclose }, html(".stack", {}, heading, content));
  document.getElementById("page").append(dialogElement);
  dialogElement.showModal();
  return dialogElement;
}

/** Wrap `content` in the scrolling page layout, below the site header. */
export function renderPageLayout(...content) {
  const brand = html("a.brand", { href: "#" }, html("img", { src: "art/logo.svg", alt: "" }), "牌桌 paizhuo");
  return [html("header.bar", {}, brand, html(".grow"), createLanguageButton()), html("main.page-content", {}, content)];
}

export function renderNoticePage(...content) {
  return renderPageLayout(
    html(".panel.stack.notice", {}, content, html("a.button.quiet", { href: "#" }, translate("home"))),
  );
}

/** Call `keyHandlers[event.key]` on keydown, unless the event targets a dialog, a field or a focused button. */
export function bindKeys(keyHandlers, signal) {
  const handleKeyDown = (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const activatesButton = ["Enter", " "].includes(key) && event.target.matches("button, a");
    if (activatesButton && event.repeat) event.preventDefault();
    const hasOtherTarget = event.target.closest("dialog, select, input[type=text]") || activatesButton;
    if (hasOtherTarget || event.ctrlKey || event.metaKey || event.altKey || !keyHandlers[key]) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow")) keyHandlers[key](event);
  };
  addEventListener("keydown", handleKeyDown, { signal });
  // Blur a clicked button, or Enter would activate it again.
  addEventListener("click", (event) => event.detail && event.target.closest(".screen :is(button, a)")?.blur(), {
    signal,
    capture: true,
  });
}
