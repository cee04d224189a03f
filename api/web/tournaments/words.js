/** A tournament's progress and its conditions, in words. */

import { counted, decimal, listed, moment } from "../lib/words.js";

export const PROGRESS =
  "status endedAt plannedRounds nextRoundAt awaitsOrganizer rounds { number }";

/** @param {TournamentProgress} tournament One that is under way. */
export function progress({ rounds, plannedRounds, nextRoundAt, awaitsOrganizer }) {
  const next = `Round ${rounds.length + 1} of ${plannedRounds}`;
  if (awaitsOrganizer) return `${next} starts when the organiser says so.`;
  if (nextRoundAt && rounds.length !== plannedRounds)
    return `${next} starts on ${moment(nextRoundAt)}.`;
  return `Round ${rounds.length} of ${plannedRounds} is being played.`;
}

/** @param {Tournament} tournament */
export function conditions({ entrants, minRatedMatches, minRating, maxRating }) {
  const needs = [
    minRatedMatches ? counted(minRatedMatches, "rated match", "rated matches") : "",
    minRating === null ? "" : `a rating of at least ${decimal(minRating)}`,
    maxRating === null ? "" : `a rating of at most ${decimal(maxRating)}`,
  ].filter(Boolean);
  return [
    entrants !== "ANY" && `It is only for ${entrants.toLowerCase()}. `,
    needs.length > 0 && `Joining takes ${listed(needs)}.`,
  ];
}
