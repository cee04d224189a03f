/** Keeping what is shown true after a rename, an erasure, a deleted message or the like. */

import { sleep } from "../lib/time.js";
import { query } from "./http.js";
import { sessionEvents } from "./session.js";
import { subscribe } from "./subscriptions.js";

const FIELDS = "(matchIds: $ids) { kind subject at }";
/** The server tells of the last minute only. */
const LONGEST_GAP = 45_000;
const SETTLE = 100;
/** One that came while a screen was loading may be newer than what was loaded. */
const LOADING_TIME = 10_000;
/** Every text includes it. */
const EVERYTHING = "";

/** @typedef {{kind: string, subject: string, at: string}} Amendment */

/** @type {Map<string, {subject: string, heardAt: number}>} */
const heard = new Map();
/** @type {Set<(subject: string) => void>} */
const listeners = new Set();
let following = new AbortController();

/**
 * Calls `refresh` after an amendment to anything whose id is in what `shown` gives.
 * @type {(shown: () => unknown, refresh: () => Promise<unknown>, signal?: AbortSignal) => void}
 */
export function whenAmended(shown, refresh, signal) {
  /** @type {string[]} */
  let subjects = [];
  let queue = Promise.resolve();
  async function check() {
    const [text, amended] = [JSON.stringify(shown()), subjects];
    subjects = [];
    if (signal?.aborted || !amended.some((subject) => text.includes(subject))) return;
    await refresh().catch(() => {}); // the old text stands
  }
  /** @param {string} subject */
  function listener(subject) {
    if (subjects.push(subject) === 1) queue = queue.then(() => sleep(SETTLE)).then(check);
  }
  if (signal?.aborted) return;
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
  for (const { subject, heardAt } of heard.values())
    if (Date.now() - heardAt < LOADING_TIME) listener(subject);
}

/** For whoever is logged in, now and later. */
export function followAmendments() {
  following.abort();
  following = new AbortController();
  followAmendmentsTo([], following.signal);
  sessionEvents.addEventListener("change", followAmendments);
}

/** @type {(ids: string[], signal: AbortSignal) => void} For private matches that are only watched. */
export function followAmendmentsTo(ids, signal) {
  let [starts, lookedAt] = [0, Date.now()];
  async function poll() {
    const { all } = await query(`query($ids: [ID!]) { all: recentAmendments${FIELDS} }`, { ids });
    if (Date.now() - lookedAt > LONGEST_GAP) tell(EVERYTHING);
    lookedAt = Date.now();
    all.forEach(take);
  }
  subscribe(
    {
      document: `subscription($ids: [ID!]) { amendments${FIELDS} }`,
      variables: () => ({ ids }),
      started: () => starts++ && tell(EVERYTHING),
      next: take,
      poll,
      failed: () => {}, // a stranger at a server for members sees nothing to amend
    },
    signal,
  );
}

/** @param {Amendment} amendment */
function take({ kind, subject, at }) {
  const key = `${kind} ${subject} ${at}`;
  if (heard.has(key)) return;
  for (const [old, { heardAt }] of heard) {
    if (Date.now() - heardAt < 2 * LONGEST_GAP) break;
    heard.delete(old);
  }
  heard.set(key, { subject, heardAt: Date.now() });
  tell(subject);
}

/** @param {string} subject */
function tell(subject) {
  for (const listener of listeners) listener(subject);
}
