/**
 * Bots play a whole turn in an instant. The pacer shows it move by move, so the board on the
 * screen can be behind the server's.
 */

import { serverNow } from "../client/server-time.js";
import { announce } from "../lib/announce.js";
import { redrawGliding } from "../lib/redraw.js";
import { sleep } from "../lib/time.js";
import { preferences } from "../shell/preferences.js";
import { isRoutine, sentence, thrownIn } from "../table/story.js";
import { secondsLeft } from "./clock.js";

/** @type {Record<string, number>} How long a move stays on view, in milliseconds, by its event. */
const DWELL = {
  DiceRolled: 1300,
  DieRerolled: 1100,
  CardClaimed: 1500,
  DiceKept: 350,
  DiceReturned: 400,
};
const USUAL_DWELL = 800;
/** A turn of many moves is shown faster, to take no longer than this. */
const LONGEST_TURN = 4000;
const FRESH_FOR = 6000;
const MOST_EVENTS_BEHIND = 200;
/** The player's clock runs while they watch, so watching may take only this share of it. */
const SHARE_OF_CLOCK = 0.15;

const dwellOf = (/** @type {LoggedEvent | undefined} */ event) =>
  DWELL[event?.type ?? ""] ?? USUAL_DWELL;
const isTurnStart = (/** @type {LoggedEvent} */ { type }) => type === "TurnStarted";

export class Pacer {
  /** @type {Board | null} */
  board = null;
  /** @type {string[]} The dice that the last move threw. */
  thrown = [];
  #running = false;
  #nextAt = 0;
  #hurry = new AbortController();

  /** @param {import("./feed.js").Feed} feed */
  constructor(feed) {
    this.feed = feed;
    feed.addEventListener("change", () => this.run());
  }

  get isBehind() {
    return this.board?.version !== this.feed.match.version;
  }

  skip() {
    if (this.#running) this.#hurry.abort();
  }

  async run() {
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.#hasNews && !this.feed.visit.signal.aborted) await this.#step();
    } catch (error) {
      this.feed.visit.fail(error);
    } finally {
      this.#running = false;
      this.#hurry = new AbortController();
    }
  }

  get #hasNews() {
    const { match, events } = this.feed;
    return match.board !== null && this.isBehind && events.length >= match.version;
  }

  async #step() {
    const { feed } = this;
    const from = this.board?.version;
    const mine = this.board?.activeSeat === feed.mySeat;
    if (from && !mine && !this.#mustCatchUp) {
      feed.boardAt(this.#stopAfter(from)).catch(() => {}); // so that it loads meanwhile
      await sleep(this.#nextAt - performance.now(), this.#hurry.signal);
    }
    const board = await feed.boardAt(from ? this.#stopAfter(from) : this.#firstStop);
    const events = from ? feed.events.slice(from, board.version) : [];

    this.board = board;
    const lastMove = events.slice(events.findLastIndex(({ move }) => move));
    this.thrown = thrownIn(lastMove);
    this.#nextAt =
      performance.now() + dwellOf(lastMove[0]) * this.#hasteAt(board.version) * preferences.pace;
    const told = events.filter((event) => !isRoutine(event)).slice(-6);
    if (told.length) announce(told.map((event) => sentence(event, feed.match.players)).join(" "));
    redrawGliding();
  }

  /** A match that has only just begun is shown from its start, in case a bot went first. */
  get #firstStop() {
    const { match, opening } = this.feed;
    const fresh = serverNow() - Date.parse(match.startedAt ?? "") < FRESH_FOR && !match.endedAt;
    return fresh && preferences.pace ? Math.min(opening, match.version) : match.version;
  }

  /** @param {number} version Gives the version at which the next move is complete. */
  #stopAfter(version) {
    const { match, events, mySeat } = this.feed;
    if (this.#mustCatchUp) return match.version;
    // The player has seen their own moves while staging them.
    const ahead = events.slice(version, match.version);
    const seen = this.board?.activeSeat === mySeat ? ahead.findIndex(isTurnStart) : 0;
    const following = seen >= 0 && ahead.slice(seen + 1).find(({ move }) => move);
    return following ? following.version - 1 : match.version;
  }

  /** @param {number} version Gives the factor on the dwells of the turn that is on. */
  #hasteAt(version) {
    const { events } = this.feed;
    const rest = events.slice(events.slice(0, version).findLastIndex(isTurnStart) + 1);
    const end = rest.findIndex(isTurnStart);
    const moves = rest.slice(0, end < 0 ? undefined : end).filter(({ move }) => move);
    return Math.min(1, LONGEST_TURN / moves.reduce((total, move) => total + dwellOf(move), 0));
  }

  get #mustCatchUp() {
    const { match, mySeat } = this.feed;
    const pressed =
      match.board?.activeSeat === mySeat &&
      secondsLeft(match) < match.turnSeconds * (1 - SHARE_OF_CLOCK);
    const far = match.version - (this.board?.version ?? 0) > MOST_EVENTS_BEHIND;
    return pressed || far || document.hidden || !preferences.pace || this.#hurry.signal.aborted;
  }
}
