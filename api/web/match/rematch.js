/** The way from an ended match to the next one with the same players, however many offers it takes. */

import { icon } from "../art/icons.js";
import { query } from "../client/http.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { askForRematch, offerButtons } from "../mine/buttons.js";
import { myMatchEvents, stageOf } from "../mine/my-matches.js";
import { mySeatAt } from "../shell/parts.js";
import { OWN_MATCH } from "./fields.js";

const LATER = `query($id: ID!) { match(id: $id) { next: rematch { ${OWN_MATCH} } } }`;
const EARLIER = `query($id: ID!) { match(id: $id) { next: rematchOf { ${OWN_MATCH} } } }`;

/** @param {OwnMatch} match */
const isLapsed = ({ rematchOf, endedAt, startedAt }) => Boolean(rematchOf && endedAt && !startedAt);

/** @type {(from: OwnMatch, document: string, signal: AbortSignal) => Promise<OwnMatch>} Steps over the lapsed offers. */
async function walk(from, document, signal) {
  const { next } = (await query(document, { id: from.id }, signal)).match;
  return next && isLapsed(next) ? walk(next, document, signal) : (next ?? from);
}

/** @param {Feed} feed The match that this one is a rematch of, if any. */
export async function playedBefore({ match, visit }) {
  const played = match.rematchOf && me() ? await walk(match, EARLIER, visit.signal) : match;
  return played.id === match.id ? null : played;
}

export class Rematch {
  /** @type {OwnMatch | null} The last match of the line, or null if there is none for the viewer. */
  #last = null;
  #loads = 0;

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
    const load = () => this.#load().catch(() => {}); // the screen stands without it
    myMatchEvents.addEventListener("change", load, { signal: feed.visit.signal });
    load();
  }

  async #load() {
    const { match, visit } = this.feed;
    const turn = ++this.#loads;
    if (!me() || !(match.standings || match.rematchOf)) return;
    const played = match.standings ? match : await walk(match, EARLIER, visit.signal);
    const last = mySeatAt(played) === null ? null : await walk(match, LATER, visit.signal);
    if (turn === this.#loads) this.#last = last;
    redraw();
  }

  view() {
    const { match, mySeat } = this.feed;
    const last = this.#last ?? (match.standings && mySeat !== null ? match : null);
    if (!last) return null;
    const isThis = last.id === match.id;
    if (isThis || isLapsed(last)) {
      const words = isThis && match.standings ? "Rematch" : "New table for the same players";
      return h("button.button.primary", { onclick: askForRematch(last.id) }, icon("again"), words);
    }
    if (stageOf(last) === "offered") return offerButtons(last);
    return h("a.button", { href: `#/matches/${last.id}` }, "See the rematch");
  }
}
