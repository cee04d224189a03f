/** Any moment of a match, finished or not. */

import { icon } from "../art/icons.js";
import { h } from "../lib/dom.js";
import { redraw, redrawGliding } from "../lib/redraw.js";
import { listed } from "../lib/words.js";
import { Advice } from "../match/advice.js";
import { Feed } from "../match/feed.js";
import { momentHeading, momentMarks, momentStory } from "../match/moment.js";
import { pointsChart } from "../match/points-chart.js";
import { recordButtons } from "../match/record.js";
import { Review } from "../match/review.js";
import { isDialogOpen } from "../shell/dialog.js";
import { iconButton, terms } from "../shell/parts.js";
import { linkTo, setAddress } from "../shell/router.js";
import { copyLink } from "../shell/share.js";
import { desk } from "../table/desk.js";
import { rows } from "../table/rows.js";
import { caption, sentence, thrownIn } from "../table/story.js";
import { table } from "../table/table.js";

const STEP_EVERY = 850;
/** Browsers limit how often a page may change its address. */
const ADDRESS_DELAY = 200;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function replayScreen(visit) {
  const [id, version] = visit.params;
  const feed = await Feed.open(id, visit);
  if (!feed.match.board)
    throw new Error("This match has not been played, so there is nothing to replay.");
  const replay = new Replay(feed, feed.match.board);
  await Promise.all([replay.seek(Number(version ?? 0)), replay.review?.ready]);
  return replay;
}

class Replay {
  #wanted = 0;
  #loading = false;
  #player = 0;
  #addressTimer = 0;

  /** @param {Feed} feed @param {Board} board */
  constructor(feed, board) {
    this.feed = feed;
    this.board = board;
    this.advice = new Advice(feed);
    const { signal, search } = feed.visit;
    /** The kind of moment that the review's link is about. */
    this.kind = search.get("moment");
    this.review = this.kind ? new Review(feed) : null;
    feed.addEventListener("change", redraw);
    addEventListener("keydown", (event) => this.#press(event), { signal });
    signal.addEventListener("abort", () =>
      [this.#player, this.#addressTimer].forEach(clearTimeout),
    );
  }

  get #path() {
    const moment = this.review?.momentAt(this.#wanted, this.kind) ? `?moment=${this.kind}` : "";
    return `matches/${this.feed.match.id}/replay/${this.#wanted}${moment}`;
  }

  /** @param {number} version While a board loads, only the last wish is remembered. */
  async seek(version) {
    const { feed } = this;
    this.#wanted = Math.max(feed.opening, Math.min(version, feed.events.length));
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.#updateAddress(), ADDRESS_DELAY);
    redraw();
    if (this.#loading) return;
    this.#loading = true;
    try {
      while (this.board.version !== this.#wanted) {
        this.board = await this.#boardAt(this.#wanted);
        redrawGliding();
      }
    } catch (error) {
      feed.visit.fail(error);
    }
    this.#loading = false;
  }

  async #updateAddress() {
    await this.review?.ready;
    if (!this.feed.visit.signal.aborted) setAddress(this.#path);
  }

  /** @param {number} version At a claim, the card still lies in its row, to be pointed at. */
  async #boardAt(version) {
    const { feed } = this;
    if (feed.events[version - 1].type !== "CardClaimed") return feed.boardAt(version);
    const [{ topRow, bottomRow }, after] = await Promise.all([
      feed.boardAt(version - 1),
      feed.boardAt(version),
    ]);
    return { ...after, topRow, bottomRow };
  }

  #claims() {
    const { match, events } = this.feed;
    const claims = events.filter(({ type }) => type === "CardClaimed");
    const here = claims.find(({ version }) => version === this.#wanted);
    const onchange = (/** @type {any} */ { target }) =>
      target.value && this.seek(Number(target.value));
    return h(
      "select",
      { "aria-label": "Jump to a claim", disabled: !claims.length, onchange },
      h("option", { value: "", ".selected": !here }, "Jump to a claim…"),
      claims.map((claim) =>
        h(
          "option",
          { value: claim.version, ".selected": claim === here },
          sentence(claim, match.players),
        ),
      ),
    );
  }

  /** @param {number} direction */
  #seekTurn(direction) {
    const starts = this.feed.events
      .filter(({ type }) => type === "TurnStarted")
      .map(({ version }) => version);
    if (direction < 0) this.seek(starts.findLast((start) => start < this.#wanted) ?? 0);
    else this.seek(starts.find((start) => start > this.#wanted) ?? Infinity);
  }

  #togglePlaying() {
    const step = () =>
      this.#wanted < this.feed.events.length ? this.seek(this.#wanted + 1) : this.#togglePlaying();
    clearInterval(this.#player);
    this.#player = this.#player ? 0 : setInterval(step, STEP_EVERY);
    redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction || event.altKey || event.metaKey || event.ctrlKey || isDialogOpen()) return;
    event.preventDefault();
    if (event.shiftKey) this.#seekTurn(direction);
    else this.seek(this.#wanted + direction);
  }

  title() {
    return `Replay: ${listed(this.feed.match.players.map(({ name }) => name))}`;
  }

  view() {
    const { feed, board } = this;
    const { match, events, mySeat } = feed;
    const event = events[board.version - 1];
    const moment = this.review?.momentAt(board.version, this.kind);
    const scene = {
      match,
      board,
      events,
      mySeat,
      thrown: thrownIn([event]),
      ...(moment ? momentMarks(moment) : { pointed: [event.card?.code] }),
      odds: this.advice.oddsAt(board),
    };
    return table(scene, {
      heading: this.title(),
      centre: [
        rows(scene),
        desk(scene, {
          line: moment ? momentHeading(moment, match.players) : caption(event, match.players),
          note: moment && [momentStory(moment), h("small", "With best play from there on.")],
          controls: this.#controls(),
        }),
      ],
      chart: h(
        "div.panel.chart-panel",
        this.review?.chart(board.version) ?? pointsChart(feed, board.version),
      ),
      aside: [
        h("p.aside.terms", terms(match)),
        h(
          "div.tools",
          recordButtons(feed),
          h(
            "button.button",
            { onclick: () => copyLink(linkTo(this.#path)) },
            icon("link"),
            "Link to here",
          ),
          h("a.button", { href: `#/matches/${match.id}` }, feed.isOver ? "Result" : "Live"),
        ),
      ],
    });
  }

  #controls() {
    const { opening, events } = this.feed;
    const position = `${this.#wanted} of ${events.length}`;
    return h(
      "div.transport",
      iconButton("first", "Previous turn", () => this.#seekTurn(-1)),
      iconButton("back", "Previous event", () => this.seek(this.#wanted - 1)),
      iconButton(
        this.#player ? "pause" : "play",
        this.#player ? "Pause" : "Play",
        () => this.#togglePlaying(),
        { class: { primary: true } },
      ),
      iconButton("next", "Next event", () => this.seek(this.#wanted + 1)),
      iconButton("last", "Next turn", () => this.#seekTurn(1)),
      h("input", {
        type: "range",
        min: opening,
        max: events.length,
        ".value": this.#wanted,
        "aria-label": "Event",
        "aria-valuetext": position,
        oninput: (/** @type {any} */ { target }) => this.seek(target.valueAsNumber),
      }),
      h("small", position),
      this.#claims(),
    );
  }
}
