/** The player's own matches, always current. Every list, alert and count is drawn from this. */

import { whenAmended } from "../client/amendments.js";
import { query } from "../client/http.js";
import { advanceClockTo, isClockSet, serverNow } from "../client/server-time.js";
import { isMe, me, sessionEvents } from "../client/session.js";
import { subscribe } from "../client/subscriptions.js";
import { redraw } from "../lib/redraw.js";
import { recall, remember } from "../lib/storage.js";
import { OWN_MATCH } from "../match/fields.js";
import { isMine, mySeatAt } from "../shell/parts.js";

const ENDED_SHOWN = 4;
const ENDED_SHOWN_FOR = 2 * 86_400_000;
/** In the order of the list. */
const STAGES = /** @type {const} */ ([
  "on turn",
  "offered",
  "playing",
  "seated",
  "arranged",
  "left",
  "ended",
]);

const ALL = `query($me: ID!) {
  active: myActiveMatches(first: 100) { nodes { ${OWN_MATCH} } }
  invited: myInvitations(first: 50) { nodes { ${OWN_MATCH} } }
  arranged: myInvitations(first: 50, sent: true) { nodes { ${OWN_MATCH} } }
  # Unlike myActiveMatches, this has those that go on without the player.
  playing: matches(playerId: $me, status: PLAYING, first: 20) { nodes { ${OWN_MATCH} } }
  finished: matches(playerId: $me, status: FINISHED, first: ${ENDED_SHOWN}) { nodes { ${OWN_MATCH} } }
}`;
const ONE = `query($id: ID!) { match(id: $id) { ${OWN_MATCH} } }`;

/** @type {Map<string, OwnMatch>} */
let known = new Map();
let listening = new AbortController();
/** @type {Promise<unknown>} */
let loading = Promise.resolve();

/** @typedef {CustomEvent<{match: OwnMatch, before?: OwnMatch}>} MatchChange */

/** Fires `change` with a `MatchChange`. */
export const myMatchEvents = new EventTarget();

/** @type {(match: OwnMatch) => typeof STAGES[number] | null} Null if it no longer concerns the player. */
export function stageOf(match) {
  const { status, board, rematchOf, players, maxPlayers, cancelReason, reservedFor } = match;
  const seat = mySeatAt(match);
  if (seat === null) {
    const isCalledOff =
      isMe(match.organizer) && !match.tournament && cancelReason && cancelReason !== "HOST";
    if (status !== "OPEN") return isCalledOff && !board ? "ended" : null;
    if (rematchOf ? players.length < maxPlayers : reservedFor.some(isMe)) return "offered";
    return isMe(match.organizer) ? "arranged" : null;
  }
  if (match.endedAt) return cancelReason === "HOST" && isMine(match) ? null : "ended";
  if (!board) return "seated";
  if (board.seats[seat].hasLeft) return "left";
  return board.activeSeat === seat ? "on turn" : "playing";
}

/** @param {OwnMatch} match How the player left it, if they did. */
export const myDeparture = (match) => match.board?.seats[mySeatAt(match) ?? -1]?.departure;

/** The player's turns first, the most pressing at the top, and the latest results last. */
export function myMatches() {
  const byStage = Map.groupBy(known.values(), stageOf);
  const due = (/** @type {OwnMatch} */ { board, createdAt }) =>
    Date.parse(board?.deadline ?? createdAt);
  const age = (/** @type {OwnMatch} */ { endedAt }) => serverNow() - Date.parse(endedAt ?? "");
  return STAGES.flatMap((stage) => {
    const matches = byStage.get(stage) ?? [];
    if (stage !== "ended") return matches.toSorted((one, other) => due(one) - due(other));
    const recent = matches.filter((match) => age(match) < ENDED_SHOWN_FOR);
    return recent.toSorted((one, other) => age(one) - age(other)).slice(0, ENDED_SHOWN);
  });
}

export const myTurns = () => myMatches().filter((match) => stageOf(match) === "on turn");

/** Resolves once the list is whole. */
export const myMatchesLoaded = () => loading;

export function followMyMatches() {
  listening.abort();
  listening = new AbortController();
  known = new Map();
  const [player, { signal }] = [me(), listening];
  if (!player) return;
  const look = () => load(player.id, signal).catch(() => {}); // the subscription brings the rest
  loading = look();
  whenAmended(myMatches, () => load(player.id, signal, { isAmended: true }), signal);
  subscribe(
    {
      document: `subscription { myMatchUpdates { ${OWN_MATCH} } }`,
      // It tells of no match that has ended while it was down.
      started: look,
      next: take,
      failed: () => setTimeout(() => signal.aborted || followMyMatches(), 10_000),
      poll: look,
    },
    signal,
  );
}

/** @type {(playerId: string, signal: AbortSignal, options?: {isAmended?: boolean}) => Promise<void>} */
async function load(playerId, signal, { isAmended = false } = {}) {
  const earlier = recall("matches", /** @type {Record<string, string[]>} */ ({}))[playerId] ?? [];
  const lists = await query(ALL, { me: playerId }, signal);
  const found = Object.values(lists).flatMap(({ nodes }) => nodes);
  const missing = earlier.filter(
    (id) => !found.some((each) => each.id === id) && (isAmended || !known.get(id)?.endedAt),
  );
  const asked = await Promise.allSettled(missing.map((id) => query(ONE, { id }, signal)));
  signal.throwIfAborted();
  found.push(...asked.map((answer) => answer.status === "fulfilled" && answer.value.match));
  for (const match of found.filter(Boolean)) take(match);
}

/** @param {OwnMatch} match From any answer, however late. */
export function take(match) {
  const before = known.get(match.id);
  if (before ? before.version > match.version : !stageOf(match)) return;
  known.set(match.id, match);
  if (before?.version === match.version) return redraw(); // a name or a title may be new
  advanceClockTo(match);
  if (!isClockSet())
    query("query($id: ID!) { match(id: $id) { serverTime } }", { id: match.id }).then(
      redraw,
      () => {},
    );
  remember("matches", { [me()?.id ?? ""]: myMatches().map(({ id }) => id) });
  myMatchEvents.dispatchEvent(new CustomEvent("change", { detail: { match, before } }));
  redraw();
}

sessionEvents.addEventListener("change", followMyMatches);
