// The position and size of each card of a hand. All lengths are in card widths.

const CARD_HEIGHT = 1.4;
const CARD_OVERLAP = 0.1; // a covered card extends only this far under the next, so that little is exposed when one is raised
const MIN_CARD_STEP = 0.34;
const MAX_CARD_STEP = 0.46;
const MAX_TOUCH_CARD_STEP = 0.7;
const MIN_TOUCH_TARGET_PIXELS = 30;
const ROW_STEP = 1.06;
// In card steps: the extra spacing between arranged groups, and the part of it that stays empty.
const GROUP_GAP = 0.4;
const EMPTY_GAP = 0.3;
const MAX_COLUMN_STEP = 1.04;
const COLUMN_GAP = 0.03;
const INDEX_LENGTH = 0.62; // the rank and the suit, side by side or one above the other
const MAX_WIDE_STACK_STEP = 0.44;
const MAX_NARROW_STACK_STEP = 0.76;

/** Lay out `groups` as a fan of one or two rows. Returns a box for each card, with `y` upwards from the bottom. */
export function computeRowLayout(groups, { width, height, pixels }, hasGaps) {
  const availableWidth = width - 1;
  const gap = hasGaps ? GROUP_GAP : 0;
  const countSteps = (row) => row.flat().length - 1 + gap * (row.length - 1);
  const hasRoomForTwoRows = height > CARD_HEIGHT + ROW_STEP;
  let rows = [groups];
  if (
    hasRoomForTwoRows &&
    countSteps(groups) * Math.max(MIN_CARD_STEP, MIN_TOUCH_TARGET_PIXELS / pixels) > availableWidth
  ) {
    const splits = groups.map((_, index) => [groups.slice(0, index), groups.slice(index)]);
    rows = splits.sort((a, b) => Math.max(...a.map(countSteps)) - Math.max(...b.map(countSteps)))[0];
  }
  const maxStep = matchMedia("(pointer: coarse)").matches ? MAX_TOUCH_CARD_STEP : MAX_CARD_STEP;
  const step = Math.min(maxStep, availableWidth / Math.max(1, ...rows.map(countSteps)));
  return rows.flatMap((row, rowIndex) => {
    let x = (availableWidth - countSteps(row) * step) / 2 - (1 + gap) * step;
    return row.flatMap((group) => {
      x += gap * step;
      // Clipping the cards at `groupEnd` leaves a visible gap between groups, in less width than whole cards need.
      const groupEnd = gap && group !== row.at(-1) ? x + (1 + group.length + gap - EMPTY_GAP) * step : Infinity;
      return group.map((card) => {
        x += step;
        const isCovered = card !== row.at(-1).at(-1);
        const boxWidth = isCovered ? Math.min(step + CARD_OVERLAP, groupEnd - x) : 1;
        return { x, y: (rows.length - 1 - rowIndex) * ROW_STEP, width: boxWidth, height: CARD_HEIGHT, isCovered };
      });
    });
  });
}

/** Lay out each of `groups` as a column, with its last card in front. */
export function computeColumnLayout(groups, { width, height }) {
  const columnStep = Math.min(MAX_COLUMN_STEP, width / groups.length);
  const isWide = columnStep >= INDEX_LENGTH;
  const left = (width - columnStep * groups.length + COLUMN_GAP) / 2;
  return groups.flatMap((group, columnIndex) => {
    const step = Math.min(isWide ? MAX_WIDE_STACK_STEP : MAX_NARROW_STACK_STEP, height / (group.length + 0.2));
    const frontHeight = Math.min(CARD_HEIGHT, height - (group.length - 1) * step);
    return group.map((_, index) => {
      const depth = group.length - 1 - index;
      return {
        x: left + columnIndex * columnStep,
        y: depth ? frontHeight + (depth - 1) * step - CARD_OVERLAP : 0,
        width: columnStep - COLUMN_GAP,
        height: depth ? step + CARD_OVERLAP : frontHeight,
        isCovered: depth > 0 || frontHeight < 1 || !isWide,
        hasWideIndex: isWide,
      };
    });
  });
}
