/** What the dice gave and what choices gave away: a sentence, figures, a chart and the key moments. */

import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { percent } from "../lib/words.js";
import { chartOverTime } from "./points-chart.js";

const ANALYSIS = `query($id: ID!) { match(id: $id) { analysis {
  seats { seat luck loss turns { turn luck } }
  moments { version turn seat points chance move { notation } betterMove { notation } }
} } }`;

/** @type {(points: number) => string} */
const amount = (points) => Math.abs(points).toFixed(1);

/** @type {(points: number) => string} */
const signed = (points) => `${points <= -0.05 ? "−" : "+"}${amount(points)}`;

export class Luck {
  /** @type {Analysis | null | undefined} Undefined while it is computed. */
  #analysis;

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
    if (feed.match.standings) this.#load();
    else this.#analysis = null;
  }

  async #load() {
    const match = await this.feed.ask(ANALYSIS).catch(() => null); // the result stands without it
    this.#analysis = match?.analysis ?? null;
    redraw();
  }

  sentence() {
    if (this.#analysis === undefined) return " Telling luck from skill…";
    const seats = this.#analysis?.seats.filter(({ turns }) => turns.length) ?? [];
    if (seats.length < 2) return null;
    const [luckiest] = seats.toSorted((one, other) => other.luck - one.luck);
    const [soundest] = seats.toSorted((one, other) => one.loss - other.loss);
    const name = (/** @type {number} */ seat) =>
      seat === this.feed.mySeat ? "You" : h("bdi", this.feed.match.players[seat].name);
    const joint =
      luckiest === soundest
        ? "and"
        : ["but ", soundest.seat === this.feed.mySeat ? "you" : name(soundest.seat)];
    return h(
      "span.luck-sentence",
      " ",
      name(luckiest.seat),
      " had the best dice, ",
      joint,
      " gave least away.",
    );
  }

  /** @param {number} seat */
  figures(seat) {
    const own = this.#analysis?.seats[seat];
    const title = "Estimated points that the dice gave, and that choices gave away";
    return own?.turns.length
      ? h("small", { title }, `luck\u00a0${signed(own.luck)}, loss\u00a0${amount(own.loss)}`)
      : null;
  }

  chart() {
    if (!this.#analysis?.seats.some(({ turns }) => turns.length)) return null;
    const { players, board } = this.feed.match;
    const lines = this.#analysis.seats.map(({ seat, luck, turns }) => {
      let total = 0;
      const points = turns.map((each) => {
        total += each.luck;
        return [each.turn, total];
      });
      return { seat, points: [[0, 0], ...points, [board?.turn ?? 0, luck]] };
    });
    const totals = this.#analysis.seats.map(
      ({ seat, luck }) => `${players[seat].name} ends at ${signed(luck)}`,
    );
    return chartOverTime(this.feed.match, "Luck over time", totals, lines);
  }

  moments() {
    if (!this.#analysis?.moments.length) return null;
    return h(
      "section.moments",
      h("h2.panel-title", "Key moments"),
      h(
        "ol",
        this.#analysis.moments.map((moment) => this.#moment(moment)),
      ),
    );
  }

  /** @param {Moment} moment */
  #moment({ version, turn, seat, points, chance, move, betterMove }) {
    const { id, players } = this.feed.match;
    const story = betterMove
      ? ["played ", h("code", move.notation), "; better was ", h("code", betterMove.notation)]
      : `threw ${points > 0 ? "well" : "badly"}, with a chance of ${percent(chance ?? 0)}`;
    return h(
      "li",
      h(
        "a",
        { href: `#/matches/${id}/replay/${version}` },
        h("b", signed(points)),
        h("span", `Turn ${turn}: `, h("bdi", players[seat].name), " ", story),
      ),
    );
  }
}
