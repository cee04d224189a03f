/** A line chart. The plot stretches to any size; its labels are ordinary text and do not. */

import { h } from "../lib/dom.js";

/**
 * @param {object} chart
 * @param {string} chart.summary What it shows, for those who cannot see it.
 * @param {{seat: number, points: number[][]}[]} chart.lines Each seat has a colour and a dash.
 * @param {string[]} chart.ends Labels for the left and the right end.
 * @param {number} [chart.cursor] Where to draw an upright line.
 */
export function lineChart({ summary, lines, ends, cursor }) {
  const all = lines.flatMap(({ points }) => points);
  const [left, right] = extent(all.map(([x]) => x));
  const ticks = ticksOver(...extent(all.map(([, y]) => y)));
  const [bottom, top] = extent(ticks);
  const across = (/** @type {number} */ x) => (100 * (x - left)) / (right - left);
  const down = (/** @type {number} */ y) => (100 * (top - y)) / (top - bottom);
  return h(
    "div.chart",
    { role: "img", "aria-label": summary },
    h(
      "div.chart-scale",
      ticks.toReversed().map((tick) => h("span", tick)),
    ),
    h(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      h("path.grid", { d: ticks.map((tick) => `M0 ${down(tick)}H100`).join("") }),
      cursor !== undefined && h("path.cursor", { d: `M${across(cursor)} 0V100` }),
      lines.map(({ seat, points }) =>
        h(`polyline.line.seat-${seat}`, {
          points: points.map(([x, y]) => `${across(x)},${down(y)}`).join(" "),
        }),
      ),
    ),
    h(
      "div.chart-ends",
      ends.map((label) => h("span", label)),
    ),
  );
}

/** @type {(seat: number, name: string) => View} */
export const chartKey = (seat, name) =>
  h(
    "span.chart-key",
    h(
      "svg",
      { viewBox: "0 0 26 6", "aria-hidden": true },
      h(`path.line.seat-${seat}`, { d: "M1 3h24" }),
    ),
    h("bdi", name),
  );

/** @type {(values: number[]) => [number, number]} Never empty, so that it can be divided by. */
function extent(values) {
  const least = Math.min(...values);
  return [least, Math.max(least + 1, ...values)];
}

/** @type {(least: number, most: number) => number[]} A few round numbers that span the range. */
function ticksOver(least, most) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10((most - least) / 4)));
  const step = unit * ([1, 2, 5].find((factor) => (most - least) / (unit * factor) <= 4) ?? 10);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, n) => (first + n) * step);
}
