/** The messages at one table, and which of them the player has read. */

import { whenAmended } from "../client/amendments.js";
import { query } from "../client/http.js";
import { serverNow } from "../client/server-time.js";
import { isMe, me } from "../client/session.js";
import { subscribe } from "../client/subscriptions.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { redraw } from "../lib/redraw.js";
import { recallEntry, rememberEntry } from "../lib/storage.js";
import { MESSAGE } from "../match/fields.js";
import { mySeatAt } from "../shell/parts.js";

const OPEN_AFTER_THE_END = 86_400_000;
const STORED = `query($id: ID!, $after: String) {
  match(id: $id) { messages(first: 100, after: $after) { nodes { ${MESSAGE} cursor } ${PAGE_INFO} } }
}`;
const LIVE = `subscription($id: ID!, $after: String) {
  matchMessages(matchId: $id, after: $after) { ${MESSAGE} cursor }
}`;

/** @type {Map<string, {conversation: Conversation, users: number, end: AbortController}>} */
const open = new Map();

/** @param {MatchSummary} match Whether the player sits there, with someone to talk to. */
export const hasCompany = (match) =>
  mySeatAt(match) !== null && match.players.some((player) => !isMe(player) && !player.isBot);

/** @param {MatchSummary} match */
export const takesMessages = ({ endedAt }) =>
  !endedAt || serverNow() - Date.parse(endedAt) < OPEN_AFTER_THE_END;

/** @type {(matchId: string, signal: AbortSignal) => Conversation} All who use it share one. */
export function conversationAt(matchId, signal) {
  const key = `${me()?.id} ${matchId}`;
  const end = new AbortController();
  const shared = open.get(key) ?? {
    conversation: new Conversation(matchId, key, end.signal),
    users: 0,
    end,
  };
  open.set(key, shared);
  shared.users += 1;
  function release() {
    if (--shared.users) return;
    open.delete(key);
    shared.end.abort();
  }
  if (signal.aborted) release();
  else signal.addEventListener("abort", release);
  return shared.conversation;
}

/** Fires `change` with every piece of news. */
export class Conversation extends EventTarget {
  /** @type {Message[]} */
  messages = [];
  #key;
  #signal;
  #following = new AbortController();

  /** @param {string} matchId @param {string} key @param {AbortSignal} signal */
  constructor(matchId, key, signal) {
    super();
    this.matchId = matchId;
    this.#key = key;
    this.#signal = signal;
    this.#follow();
    // A block is an amendment to whoever blocks.
    whenAmended(
      () => [me(), this.messages],
      () => this.#reload(),
      signal,
    );
  }

  /** Whoever has written has read what came before, on whatever device. */
  get unread() {
    const readUntil = recallEntry("read", this.#key) ?? 0;
    return this.messages
      .slice(this.messages.findLastIndex(({ author }) => isMe(author)) + 1)
      .filter(({ at }) => Date.parse(at) > readUntil);
  }

  markRead() {
    const last = this.unread.at(-1);
    if (!last) return;
    rememberEntry("read", this.#key, Date.parse(last.at));
    redraw();
  }

  #follow() {
    this.#following = new AbortController();
    const signal = AbortSignal.any([this.#following.signal, this.#signal]);
    const cursor = () => this.messages.at(-1)?.cursor;
    subscribe(
      {
        document: LIVE,
        variables: () => ({ id: this.matchId, after: cursor() }),
        next: (message) => this.#add([message]),
        poll: async () => this.#add(await this.#stored(cursor(), signal)),
        failed: () => {}, // the seat is gone, and the chat with it
      },
      signal,
    );
  }

  async #reload() {
    this.#following.abort();
    try {
      this.messages = await this.#stored(undefined, this.#signal);
      this.#add([]);
    } finally {
      this.#follow();
    }
  }

  /** @type {(start: string | undefined, signal: AbortSignal) => Promise<Message[]>} */
  #stored(start, signal) {
    const load = async (/** @type {string | null} */ after) =>
      (await query(STORED, { id: this.matchId, after: after ?? start }, signal)).match.messages;
    return new Pages(load).all();
  }

  /** @param {Message[]} messages */
  #add(messages) {
    const isNew = (/** @type {Message} */ { id }) => !this.messages.some((old) => old.id === id);
    this.messages.push(...messages.filter(isNew));
    this.dispatchEvent(new Event("change"));
    redraw();
  }
}
