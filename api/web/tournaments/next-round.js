/** What a result screen says of the tournament's next round. */

import { query } from "../client/http.js";
import { subscribe } from "../client/subscriptions.js";
import { redraw } from "../lib/redraw.js";
import { duration } from "../lib/words.js";
import { PROGRESS, progress } from "./words.js";

const FIELDS = `{ ${PROGRESS} pauseSeconds manualRounds }`;

/** @type {(id: string, signal: AbortSignal) => () => string} The sentence as it is now. */
export function followNextRound(id, signal) {
  /** @type {(TournamentProgress & {pauseSeconds: number, manualRounds: boolean}) | null} */
  let tournament = null;
  const next = (/** @type {typeof tournament} */ now) => {
    tournament = now;
    redraw();
  };
  subscribe(
    {
      document: `subscription($id: ID!) { tournamentUpdates(tournamentId: $id) ${FIELDS} }`,
      variables: () => ({ id }),
      next,
      poll: async () =>
        next((await query(`query($id: ID!) { tournament(id: $id) ${FIELDS} }`, { id })).tournament),
      isOver: () => Boolean(tournament?.endedAt),
      failed: () => {}, // the result stands without it
    },
    signal,
  );
  return () => {
    if (!tournament) return "";
    const { endedAt, nextRoundAt, awaitsOrganizer, rounds, plannedRounds } = tournament;
    if (endedAt) return "The tournament is over.";
    if (nextRoundAt || awaitsOrganizer || rounds.length === plannedRounds)
      return progress(tournament);
    const pause = tournament.pauseSeconds ? `${duration(tournament.pauseSeconds)} after` : "with";
    const start = tournament.manualRounds
      ? "The organiser starts the next one."
      : `The next one starts ${pause} its last result.`;
    return `${progress(tournament)} ${start}`;
  };
}
