/** The messages that wait at the player's tables, whichever screen is shown. */

import { sessionEvents } from "../client/session.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { myMatchEvents, myMatches } from "../mine/my-matches.js";
import { dismissDialog } from "../shell/dialog.js";
import { go } from "../shell/router.js";
import { conversationAt, hasCompany, takesMessages } from "./conversation.js";

/** Each takes a subscription. */
const MOST_TABLES = 20;

/** @type {Map<string, {conversation: Conversation, end: AbortController}>} */
const followed = new Map();

/** @param {string[]} matchIds */
function followOnly(matchIds) {
  for (const [id, { end }] of followed)
    if (!matchIds.includes(id) && followed.delete(id)) end.abort();
  for (const id of matchIds.filter((each) => !followed.has(each))) {
    const end = new AbortController();
    followed.set(id, { conversation: conversationAt(id, end.signal), end });
  }
}

/** @param {{id: string}} match */
export function unreadTag({ id }) {
  const count = followed.get(id)?.conversation.unread.length;
  const href = `#/matches/${id}?chat`;
  return Boolean(count) && h("a.tag.unread", { href }, counted(count ?? 0, "unread message"));
}

/** @type {(screen: Shown) => Alert[]} */
export const unreadAlerts = (screen) =>
  [...followed].flatMap(([id, { conversation }]) => {
    const last = conversation.unread.at(-1);
    if (!last) return [];
    const read = () => {
      dismissDialog();
      if (!screen.showChat?.(id)) go(`matches/${id}?chat`);
    };
    const words = h("span.alert-words", h("bdi", last.author.name), " wrote in the chat");
    const button = h("button.button.small", { onclick: read }, "Read");
    return [{ keys: [`message ${last.id}`], content: [words, button] }];
  });

myMatchEvents.addEventListener("change", () => {
  const tables = myMatches().filter(hasCompany).filter(takesMessages);
  followOnly(tables.slice(0, MOST_TABLES).map(({ id }) => id));
});
sessionEvents.addEventListener("change", () => followOnly([]));
