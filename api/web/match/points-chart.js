import { chartKey, lineChart } from "../art/chart.js";
import { h } from "../lib/dom.js";

/** @type {(feed: Feed, cursor?: number) => View} */
export function pointsChart({ match, events, opening }, cursor) {
  const lines = match.players.map((_, seat) => {
    let total = 0;
    const points = [[opening, 0]];
    for (const event of events.filter((each) => each.seat === seat && each.points)) {
      points.push([event.version, total]);
      total += event.points;
      points.push([event.version, total]);
    }
    return { seat, total, points: [...points, [events.length, total]] };
  });
  const totals = lines.map(({ seat, total }) => `${match.players[seat].name} reaches ${total}`);
  return chartOverTime(match, "Points over time", totals, lines, cursor);
}

/**
 * A titled chart with a line for each seat.
 * @param {Match} match
 * @param {string} title
 * @param {string[]} totals Where each line ends, for those who cannot see it.
 * @param {{seat: number, points: number[][]}[]} lines
 * @param {number} [cursor]
 */
export function chartOverTime(match, title, totals, lines, cursor) {
  return h(
    "section.points-chart",
    h("h2.panel-title", title),
    lineChart({
      summary: `${title}: ${totals.join(", ")}`,
      lines,
      cursor,
      ends: ["start", `turn ${match.board?.turn}`],
    }),
    h(
      "div.chart-keys",
      match.players.map(({ name }, seat) => chartKey(seat, name)),
    ),
  );
}
