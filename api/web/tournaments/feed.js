/** One tournament as the server has it, with the standings and the round that are in view. */

import { command, query } from "../client/http.js";
import { subscribe } from "../client/subscriptions.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { redraw } from "../lib/redraw.js";
import { sleep } from "../lib/time.js";
import { PLAYER, SUMMARY } from "../match/fields.js";
import { go } from "../shell/router.js";
import { saveFile } from "../shell/share.js";
import { LISTED } from "./list.js";
import { PROGRESS } from "./words.js";

// Everyone in a large field reloads, so each waits longer between reloads.
const REST_FOR_A_PLAYER = 20;

const STANDING = `rank status isDisqualified missedMatchId score opponentsScore points player { ${PLAYER} }`;
const TOURNAMENT = `query($id: ID!, $code: String) {
  tournament(id: $id, invitationCode: $code) {
    ${LISTED} ${PROGRESS} version maxPlayers pauseSeconds manualRounds cancelReason invitationCode
    entrants minRatedMatches minRating maxRating
    standing { ${STANDING} } rounds { byes { ${PLAYER} } forfeitWinners { id } }
  }
}`;
const STANDINGS = `query($id: ID!, $code: String, $after: String) {
  tournament(id: $id, invitationCode: $code) { standings(first: 50, after: $after) { nodes { ${STANDING} } ${PAGE_INFO} } }
}`;
const CSV = `query($id: ID!, $code: String) {
  tournament(id: $id, invitationCode: $code) { standingsCsv }
}`;
const MATCHES = `query($id: ID!, $code: String, $round: Int!, $after: String) {
  tournament(id: $id, invitationCode: $code) {
    round(number: $round) {
      matches(after: $after) { nodes { ${SUMMARY} isVoid standings { seat rank } } ${PAGE_INFO} }
    }
  }
}`;

export class TournamentFeed {
  /** @type {number | null} The round that the viewer has chosen. By default it is the last. */
  #chosen = null;
  #memory = { standings: {}, matches: {} };
  #loads = 0;
  #isStale = false;
  #isReloading = false;

  /** @param {Visit} visit */
  static async open(visit) {
    const feed = new TournamentFeed(visit);
    await feed.#load();
    if (!feed.tournament.endedAt) feed.#follow();
    return feed;
  }

  /** @param {Visit} visit */
  constructor(visit) {
    this.visit = visit;
    /** @type {Tournament} */
    this.tournament = /** @type {any} */ ({ id: visit.params[0] });
    /** @type {Pages<TournamentStanding>} */
    this.standings = new Pages(Promise.reject);
    /** @type {(TournamentRound & {matches: Pages<ListedMatch>}) | null} */
    this.round = null;
  }

  /** @type {(name: string, input?: object) => Promise<void>} A mutation on this tournament. */
  async send(name, input = {}) {
    await command(name, { tournamentId: this.tournament.id, ...input }, "");
    const { status, private: isPrivate, invitationCode } = this.tournament;
    const isShutOut = isPrivate && status === "OPEN" && !(invitationCode || this.#key.code);
    if (name === "leaveTournament" && isShutOut) go("tournaments");
    else await this.#load();
  }

  /** @param {number} number */
  async showRound(number) {
    this.#chosen = number < this.tournament.rounds.length ? number : null;
    this.#memory.matches = {};
    await this.#load();
  }

  async downloadStandings() {
    const { tournament } = await query(CSV, this.#key);
    saveFile(`ciub-${this.tournament.id}-standings.csv`, tournament.standingsCsv, "text/csv");
  }

  get #key() {
    return { id: this.tournament.id, code: this.visit.search.get("invitation") };
  }

  async #load() {
    const turn = ++this.#loads;
    const ask = async (/** @type {string} */ document, variables = {}) =>
      (await query(document, { ...this.#key, ...variables }, this.visit.signal)).tournament;
    /** @type {Tournament | null} */
    const tournament = await ask(TOURNAMENT);
    if (!tournament)
      throw new Error(
        "There is no such tournament, or it is private. To join or watch a private one, ask its organiser for the link with the invitation code.",
      );
    const round = tournament.rounds.at((this.#chosen ?? 0) - 1);
    const [standings, matches] = await Promise.all([
      new Pages(
        async (after) => (await ask(STANDINGS, { after })).standings,
        this.#memory.standings,
      ).open(),
      round &&
        new Pages(
          async (after) => (await ask(MATCHES, { round: round.number, after })).round.matches,
          this.#memory.matches,
        ).open(),
    ]);
    if (turn !== this.#loads) return;
    Object.assign(this, { tournament, standings, round: round && { ...round, matches } });
    redraw();
  }

  #follow() {
    const { signal, fail } = this.visit;
    subscribe(
      {
        document: `subscription($id: ID!, $code: String) {
          tournamentUpdates(tournamentId: $id, invitationCode: $code) { version }
        }`,
        variables: () => this.#key,
        next: ({ version }) => version > this.tournament.version && this.#reload().catch(fail),
        isOver: () => Boolean(this.tournament.endedAt),
        failed: fail,
        poll: () => this.#reload(),
      },
      signal,
    );
  }

  async #reload() {
    this.#isStale = true;
    if (this.#isReloading) return;
    this.#isReloading = true;
    try {
      while (this.#isStale && !this.visit.signal.aborted) {
        this.#isStale = false;
        await this.#load();
        await sleep(REST_FOR_A_PLAYER * this.tournament.playerCount, this.visit.signal);
      }
    } finally {
      this.#isReloading = false;
    }
  }
}
