/** What a player can do about one of their matches, from any screen. */

import { command, query, Refused, randomText } from "../client/http.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { listed } from "../lib/words.js";
import { OWN_MATCH } from "../match/fields.js";
import { attempt, notify } from "../shell/notices.js";
import { isMine } from "../shell/parts.js";
import { currentPath, go } from "../shell/router.js";
import { take } from "./my-matches.js";
import { isSearching, stopSearching, storedSearch } from "./quick-match.js";

const NEXT_OFFER = "query($matchId: ID!) { match(id: $matchId) { rematch { id status } } }";

/** @param {MatchSummary} match */
export const opponentsOf = ({ players }) =>
  listed(players.filter(({ id }) => id !== me()?.id).map(({ name }) => name));

/** @type {(name: string, input: object) => Promise<OwnMatch>} */
async function act(name, input) {
  const { match } = await command(name, input, `match { ${OWN_MATCH} }`);
  take(match);
  return match;
}

/** @param {string} matchId Of a finished match, or of a rematch that was cancelled. */
export const askForRematch = (matchId) =>
  attempt(async () => go(`matches/${(await rematchAfter(matchId)).id}`));

/** @type {(matchId: string) => Promise<OwnMatch>} Steps over offers that have lapsed unseen. */
async function rematchAfter(matchId) {
  try {
    return await act("rematch", { matchId, entropy: randomText() });
  } catch (error) {
    if (!(error instanceof Refused && error.reason === "rematch-cancelled")) throw error;
    const { rematch } = (await query(NEXT_OFFER, { matchId })).match;
    if (rematch?.status !== "CANCELLED") throw error;
    return rematchAfter(rematch.id);
  }
}

/** @param {string} matchId */
const accept = (matchId) =>
  attempt(async () => {
    await act("joinMatch", { matchId, entropy: randomText() });
    go(`matches/${matchId}`);
  });

/** @param {OwnMatch} offer */
export const offerButtons = ({ id, rematchOf }) => [
  h(
    "button.button.small.primary",
    { onclick: rematchOf ? askForRematch(rematchOf.id) : accept(id) },
    rematchOf ? "Join the rematch" : "Accept",
  ),
  h(
    "button.button.small",
    { onclick: attempt(() => act("declineMatch", { matchId: id })) },
    "Decline",
  ),
];

/** @param {OwnMatch} table */
export function leaveButton(table) {
  const isHost = isMine(table);
  const isSought = isSearching(table) || storedSearch()?.tableId === table.id;
  const leave = attempt(async () => {
    const wasHere = currentPath() === `matches/${table.id}`;
    const matchId = (isSought && (await stopSearching())) || table.id;
    try {
      await act(isHost ? "cancelMatch" : "leaveMatch", { matchId });
    } catch (error) {
      if (!(error instanceof Refused && error.code === "WRONG_STATUS")) throw error;
      notify("Too late to leave the table.");
      return go(`matches/${matchId}`);
    }
    if (wasHere) go("");
  });
  const words = isHost ? "Close the table" : "Leave";
  return h("button.button.small", { onclick: leave }, isSought ? "Cancel the search" : words);
}
