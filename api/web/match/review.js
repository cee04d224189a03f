/** Looking back on a match: the chances to win, how well each seat played, and the key moments. */

import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { percent } from "../lib/words.js";
import { segments } from "../shell/forms.js";
import { TOLD_MOVE } from "../table/moves.js";
import { momentHeading, momentStory } from "./moment.js";
import { chartOverTime } from "./points-chart.js";

const MOMENT = `{
  version turn seat points swing winChance chance dice { code color status face }
  move ${TOLD_MOVE} betterMove ${TOLD_MOVE}
}`;

const ANALYSIS = `query($id: ID!) { match(id: $id) { analysis {
  seats { seat luck accuracy mistakes ${MOMENT} }
  moments ${MOMENT}
  winChances { version chances }
} } }`;

const THROWS = "throws";

/** @type {(points: number) => string} */
const signed = (points) => `${points <= -0.05 ? "−" : "+"}${Math.abs(points).toFixed(1)}`;

export class Review {
  /** @type {Analysis | null | undefined} Undefined while it is computed. */
  #analysis;

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
    this.ready = feed.match.standings ? this.#load() : null;
    if (!this.ready) this.#analysis = null;
  }

  async #load() {
    const match = await this.feed.ask(ANALYSIS).catch(() => null); // the result stands without it
    this.#analysis = match?.analysis ?? null;
    redraw();
  }

  get #throws() {
    return this.#analysis?.moments.filter(({ betterMove }) => !betterMove) ?? [];
  }

  /** @type {(version: number, kind: string | null) => Moment | undefined} */
  momentAt(version, kind) {
    const choices = this.#analysis?.seats.flatMap(({ mistakes }) => mistakes) ?? [];
    return (kind === "throw" ? this.#throws : choices).find((each) => each.version === version);
  }

  sentence() {
    if (this.#analysis === undefined) return " Reviewing the match…";
    const seats = this.#analysis?.seats.filter(({ accuracy }) => accuracy !== null) ?? [];
    if (seats.length < 2) return null;
    const [luckiest] = seats.toSorted((one, other) => other.luck - one.luck);
    const [best] = seats.toSorted((one, other) => Number(other.accuracy) - Number(one.accuracy));
    const name = (/** @type {number} */ seat, you = "You") =>
      seat === this.feed.mySeat ? you : h("bdi", this.feed.match.players[seat].name);
    return h(
      "span.luck-sentence",
      " ",
      name(luckiest.seat),
      " had the most luck, ",
      luckiest === best ? "and" : ["but ", name(best.seat, "you")],
      " played most accurately.",
    );
  }

  /** @param {number} seat */
  figures(seat) {
    const own = this.#analysis?.seats[seat];
    if (!own) return null;
    if (own.accuracy === null) return h("small", "too few turns to judge");
    return h("small", `accuracy\u00a0${Math.round(own.accuracy)}, luck\u00a0${signed(own.luck)}`);
  }

  /** @param {number} [cursor] */
  chart(cursor) {
    if (!this.#analysis) return null;
    const { match } = this.feed;
    const { winChances } = this.#analysis;
    const lines = match.players.map((_, seat) => ({
      seat,
      points: winChances.map(({ version, chances }) => [version, 100 * chances[seat]]),
    }));
    const peaks = lines.map(({ seat, points }) => {
      const most = Math.max(0, ...points.slice(0, -1).map(([, chance]) => chance));
      return `${match.players[seat].name} reached ${percent(most / 100)}`;
    });
    return chartOverTime(match, "Chance to win, in %", peaks, lines, cursor);
  }

  moments() {
    if (!this.#analysis) return null;
    const { match, mySeat, visit } = this.feed;
    const last = match.standings?.toSorted((one, other) => other.rank - one.rank)[0].seat;
    const shown = visit.memory.moments ?? String(mySeat ?? last);
    const moments = shown === THROWS ? this.#throws : this.#analysis.seats[Number(shown)].mistakes;
    const choose = (/** @type {string} */ value) => {
      visit.memory.moments = value;
      redraw();
    };
    /** @type {[string | number, string][]} */
    const seats = match.players.map(({ name }, seat) => [seat, seat === mySeat ? "You" : name]);
    return h(
      "section.moments",
      segments("Costliest choices", "moments", [...seats, [THROWS, "Throws"]], shown, choose),
      moments.length
        ? h(
            "ol",
            moments.map((moment) => this.#link(moment)),
          )
        : h("p.aside", "Nothing here made a difference."),
    );
  }

  explanation() {
    return (
      this.#analysis &&
      h(
        "p.aside.explanation",
        h("b", "Chance to win"),
        " is how often a position is won: in the chart, by players of this standard; for a choice or a throw, with best play from there on. ",
        h("b", "Accuracy"),
        " is from 0 to 100, where 100 is what the champion bot would have played. ",
        h("b", "Luck"),
        " is the points that the dice and the drawn cards gave, beyond their average.",
      )
    );
  }

  /** @param {Moment} moment */
  #link(moment) {
    const { id, players } = this.feed.match;
    const kind = moment.betterMove ? "choice" : "throw";
    return h(
      "li",
      h(
        "a",
        { href: `#/matches/${id}/replay/${moment.version}?moment=${kind}` },
        h("b.moment-heading", momentHeading(moment, players)),
        momentStory(moment),
      ),
    );
  }
}
