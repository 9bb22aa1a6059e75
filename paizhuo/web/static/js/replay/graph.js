// The graph of one seat's win probability at each of its turns, estimated from that seat's view.

import { formatPercent, html, svg } from "../dom.js";
import { translate } from "../language.js";

const WIDTH = 320;
const HEIGHT = 120;
const MARGIN = 6;

/** Each of `points` has `step`, `probability` and `isMistake`. Returns `{element, moveMarker(step)}`. */
export function createWinProbabilityGraph(points, stepCount, onSeek) {
  const scaleX = (step) => MARGIN + (step / stepCount) * (WIDTH - 2 * MARGIN);
  const scaleY = (probability) => MARGIN + (1 - probability) * (HEIGHT - 2 * MARGIN);
  const linePoints = points.map(({ step, probability }) => `${scaleX(step)},${scaleY(probability)}`).join(" ");
  const areaPoints = `${scaleX(points[0].step)},${scaleY(0.5)} ${linePoints} ${scaleX(points.at(-1).step)},${scaleY(0.5)}`;
  const stops = ["ahead", "ahead faint", "behind faint", "behind"].map((style, index) =>
    svg("stop", { class: style, offset: [0, 0.5, 0.5, 1][index] }),
  );
  const marker = svg("line.marker", { y1: 0, y2: HEIGHT });
  const valueLabel = svg("text.value");
  const handlePointer = (event) => {
    const bounds = chart.getBoundingClientRect();
    if (event.buttons)
      onSeek(
        Math.round(
          ((((event.clientX - bounds.left) / bounds.width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN)) * stepCount,
        ),
      );
  };
  const chart = svg(
    "svg.graph",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": translate("winProbability"),
      onpointerdown: handlePointer,
      onpointermove: handlePointer,
    },
    svg("linearGradient", { id: "win-gradient", gradientUnits: "userSpaceOnUse", x2: 0, y2: HEIGHT }, stops),
    svg("line.even", { x1: 0, x2: WIDTH, y1: scaleY(0.5), y2: scaleY(0.5) }),
    svg("text", { x: 5, y: 13 }, "100%"),
    svg("text", { x: 5, y: HEIGHT - 5 }, "0%"),
    svg("polygon", { points: areaPoints, fill: "url(#win-gradient)" }),
    svg("polyline", { points: linePoints }),
    marker,
    points
      .filter((point) => point.isMistake)
      .map(({ step, probability }) => svg("circle", { cx: scaleX(step), cy: scaleY(probability), r: 4 })),
    valueLabel,
  );
  const moveMarker = (step) => {
    marker.setAttribute("transform", `translate(${scaleX(step)})`);
    const { probability } = points.findLast((point) => point.step <= step) ?? points[0];
    const isOnRight = step > stepCount / 2;
    valueLabel.setAttribute("x", scaleX(step) + (isOnRight ? -5 : 5));
    valueLabel.setAttribute("y", scaleY(probability) + (probability > 0.5 ? 18 : -9));
    valueLabel.setAttribute("text-anchor", isOnRight ? "end" : "start");
    valueLabel.textContent = formatPercent(probability);
  };
  return { element: html("", {}, chart), moveMarker };
}
