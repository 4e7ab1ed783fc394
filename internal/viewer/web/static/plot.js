// One quantity against time, for a scene and its naive variant.
import { colours, linear, Sheet, ticks } from "./chart.js";
import { number } from "./format.js";
import { clamp } from "./maths.js";

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("./wire.js").Plot} plot
 * @param {number} now
 */
export function drawPlot(canvas, plot, now) {
  const sheet = new Sheet(canvas);
  const [left, top, bottom] = [28, 20, sheet.height - 16];
  const series = plot.series.map((points) => points.flatMap(([time, value]) => (value === null ? [] : [[time, value]])));
  const high = plot.high > plot.low ? plot.high : 1.1 * Math.max(1, ...series.flat().map(([, value]) => value));
  const start = Math.max(now - plot.span, 0);
  const x = linear(start, start + plot.span, left, sheet.width - 10);
  const y = linear(plot.low, high, bottom, top);

  sheet.text(plot.label, left, 6, "left", colours.text);
  sheet.rules(ticks(plot.low, high, 4), y, left, (value) => number(value));
  for (const time of ticks(start, start + plot.span, 7)) sheet.text(`${time} s`, x(time), bottom + 10, "center");

  sheet.pen.beginPath();
  sheet.pen.rect(left, top - 3, sheet.width, bottom - top + 6);
  sheet.pen.clip();
  for (const [i, points] of [...series.entries()].reverse()) {
    const colour = i === 0 ? colours.ours : colours.naive;
    const placed = points.map(([time, value]) => [x(time), clamp(y(value), -1e4, 1e4)]);
    if (plot.dots) for (const [px, py] of placed) sheet.dot(px, py, 2, colour);
    else sheet.line(placed, colour, i === 0 ? 2 : 1.5);
  }
}
