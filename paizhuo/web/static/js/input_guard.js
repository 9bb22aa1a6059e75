// Keeps the second click of a double click from activating whatever has appeared under the pointer since the first.

const REPEAT_MS = 500;
const REPEAT_PIXELS = 24;
const GUARDED_SELECTOR = ".screen.table, dialog, .guarded";

const getControl = (element) => element?.closest("button, a, label, .hand") ?? element;

export function installRepeatGuard() {
  let previous;
  const handleClick = (event) => {
    if (!event.detail) return; // activated by the keyboard
    const { clientX: x, clientY: y, timeStamp } = event;
    const isRepeat =
      previous &&
      timeStamp - previous.timeStamp < REPEAT_MS &&
      Math.hypot(x - previous.x, y - previous.y) < REPEAT_PIXELS;
    const isReplaced = isRepeat && getControl(document.elementFromPoint(previous.x, previous.y)) !== previous.control;
    if (isReplaced && event.target.closest(GUARDED_SELECTOR)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      document.activeElement.closest("button")?.blur();
    } else previous = { x, y, timeStamp, control: getControl(event.target) };
  };
  addEventListener("click", handleClick, { capture: true });
}
