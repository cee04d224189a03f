/** News of the player's matches, wherever on the page they are. */

import { me, sessionEvents } from "../client/session.js";
import { subscribe } from "../client/socket.js";
import { h } from "../lib/dom.js";
import { notify } from "./notices.js";

/** @type {Record<string, string>} */
const WORDS = {
  YOUR_TURN: "It is your turn in another match.",
  REMATCH_OFFERED: "You are offered a rematch.",
};

/** Fires `news` with every notification. */
export const newsEvents = new EventTarget();

let listening = new AbortController();

export function followNews() {
  listening.abort();
  listening = new AbortController();
  if (!me()) return;
  const document = "subscription { myNotifications { kind match { id rematchOf { id } } } }";
  // The news is a courtesy: every screen works without it.
  subscribe({ document, next: tell, failed: () => {} }, listening.signal);
}

/** @param {{kind: string, match: Match}} notification */
function tell({ kind, match }) {
  newsEvents.dispatchEvent(new Event("news"));
  const isHere = (/** @type {string | undefined} */ id) => id && location.hash.includes(id);
  const shownAnyway = location.hash.length < 3 || isHere(match.id) || isHere(match.rematchOf?.id);
  if (WORDS[kind] && !shownAnyway)
    notify([WORDS[kind], " ", h("a", { href: `#/matches/${match.id}` }, "Go there")]);
}

sessionEvents.addEventListener("change", followNews);
