/** One match as the server has it: its newest state, all of its events, and any earlier board. */

import { followAmendmentsTo, whenAmended } from "../client/amendments.js";
import { command, query, Refused } from "../client/http.js";
import { advanceClockTo } from "../client/server-time.js";
import { lacksSocket, subscribe } from "../client/subscriptions.js";
import { redraw } from "../lib/redraw.js";
import { mySeatAt } from "../shell/parts.js";
import { BOARD, EVENT, MATCH } from "./fields.js";
import { Pins } from "./pins.js";
import { Receipts } from "./receipts.js";

const EVENTS_A_PAGE = 250;
const WHOLE = `query($id: ID!, $code: String) { match(id: $id, invitationCode: $code) ${MATCH} }`;

/** Fires `change` with every piece of news, and `amended` if no event tells of it. */
export class Feed extends EventTarget {
  /** @type {LoggedEvent[]} Without gaps: the event of version n is at n - 1. */
  events = [];
  /** @type {Map<number, Promise<Board>>} */
  #boards = new Map();
  #pins = new Pins();
  #receipts = new Receipts();

  /** @type {(id: string, visit: Visit) => Promise<Feed>} */
  static async open(id, visit) {
    const { match } = await query(
      WHOLE,
      { id, code: visit.search.get("invitation") },
      visit.signal,
    );
    if (!match) throw new Error("There is no such match. Is the link whole?");
    const feed = new Feed(match, visit);
    await feed.#catchUp(match.version);
    if (!feed.isOver) feed.#follow();
    whenAmended(
      () => feed.match,
      () => feed.#reload(),
      visit.signal,
    );
    if (match.private && feed.mySeat === null) followAmendmentsTo([match.id], visit.signal);
    return feed;
  }

  /** @param {Match} match @param {Visit} visit */
  constructor(match, visit) {
    super();
    this.match = match;
    this.visit = visit;
    this.#note(match);
  }

  get isOver() {
    return this.match.endedAt !== null;
  }

  get mySeat() {
    return mySeatAt(this.match);
  }

  /** The first version that shows a turn. */
  get opening() {
    return this.events.find(({ type }) => type === "TurnStarted")?.version ?? this.match.version;
  }

  /** @type {(version: number) => Promise<Board>} */
  async boardAt(version) {
    if (this.match.board?.version === version) return this.match.board;
    const document = `query($id: ID!, $version: Int) { match(id: $id) { board(version: $version) ${BOARD} } }`;
    const board =
      this.#boards.get(version) ?? this.ask(document, { version }).then((match) => match.board);
    this.#boards.set(version, board);
    return board;
  }

  /** @type {(document: string, variables?: object) => Promise<any>} A query about this match. */
  async ask(document, variables = {}) {
    return (await query(document, { id: this.match.id, ...variables }, this.visit.signal)).match;
  }

  /** @type {(name: string, input?: object) => Promise<Match>} A mutation on this match. */
  async send(name, input = {}) {
    const { match, events } = await command(
      name,
      { matchId: this.match.id, ...input },
      `match ${MATCH} events ${EVENT}`,
    );
    this.#take(match, events);
    return match;
  }

  /** @type {(version: number, moves: string[], selection?: string) => Promise<any>} The board after moves that are not sent. */
  async suppose(version, moves, selection = BOARD) {
    const document = `query($id: ID!, $version: Int, $moves: [String!]!) {
      match(id: $id) { board(version: $version) { after(moves: $moves) ${selection} } }
    }`;
    return (await this.ask(document, { version, moves })).board.after;
  }

  /** @type {(moves: string[], version: number) => Promise<Match>} A fresh clock does not stop a move. */
  async play(moves, expectedVersion) {
    try {
      return await this.send("playMoves", { moves, expectedVersion });
    } catch (error) {
      if (!(error instanceof Refused && error.code === "STALE_VERSION")) throw error;
      await this.#catchUp(expectedVersion + 1);
      if (!this.isSamePosition(expectedVersion, this.events.length)) throw error;
      return this.play(moves, this.events.length);
    }
  }

  /** @type {(earlier: number, later: number) => boolean} Whether only the clock has changed. */
  isSamePosition(earlier, later) {
    const between = this.events.slice(earlier, later);
    const ofTheClock = between.filter(({ type }) => ["ClockRestarted", "TimeGiven"].includes(type));
    return earlier < later && ofTheClock.length === later - earlier;
  }

  /** @type {(earlier: number, later: number) => boolean} Whether the turn has not gone on. */
  isSameStep(earlier, later) {
    const goesOn = (/** @type {LoggedEvent} */ { type, move }) =>
      type === "TurnStarted" || (move && type !== "PlayerResigned");
    return earlier <= later && !this.events.slice(earlier, later).some(goesOn);
  }

  async #reload() {
    const code = this.visit.search.get("invitation");
    const match = await this.ask(WHOLE, { code });
    this.#take(match, []);
    await this.#catchUp(match.version);
    this.dispatchEvent(new Event("amended"));
    redraw();
  }

  /** @param {number} version Loads the events up to this one, if the server has them. */
  async #catchUp(version) {
    const document = `query($id: ID!, $after: Int!) {
      match(id: $id) { events(after: $after, first: ${EVENTS_A_PAGE}) ${EVENT} }
    }`;
    while (this.events.length < version) {
      const { events } = await this.ask(document, { after: this.events.length });
      if (!events.length) return;
      this.#take(null, events);
    }
  }

  #follow() {
    const { id } = this.match;
    const { signal, fail, search } = this.visit;
    subscribe(
      {
        document: `subscription($id: ID!, $code: String) {
          matchUpdates(matchId: $id, invitationCode: $code) ${MATCH}
        }`,
        variables: () => ({ id, code: search.get("invitation") }),
        next: (match) => {
          this.#take(match, []);
          if (lacksSocket()) this.#catchUp(match.version).catch(fail);
        },
        isOver: () => this.isOver,
        isOnlyInView: true,
        failed: fail,
      },
      signal,
    );
    subscribe(
      {
        document: `subscription($id: ID!, $after: Int!) { matchEvents(matchId: $id, after: $after) ${EVENT} }`,
        variables: () => ({ id, after: this.events.length }),
        next: (event) => this.#take(null, [event]),
        isOver: () => this.isOver && this.events.length === this.match.version,
        failed: fail,
        poll: () => this.#catchUp(this.match.version),
        isOnlyInView: true,
      },
      signal,
    );
  }

  /** @type {(match: Match | null, events: LoggedEvent[]) => void} Answers may cross, and repeat. */
  #take(match, events) {
    for (const event of events)
      if (event.version === this.events.length + 1) this.events.push(event);
    if (match && match.version >= this.match.version) {
      this.match = match;
      this.#note(match);
    }
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Match} match */
  #note(match) {
    advanceClockTo(match);
    this.#pins.add(match);
    this.#receipts.add(match);
  }
}
