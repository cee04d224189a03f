/** Taking a player to their next match in a tournament. */

import { serverNow } from "../client/server-time.js";
import { sleep } from "../lib/time.js";
import { myMatchEvents } from "../mine/my-matches.js";
import { notify } from "../shell/notices.js";
import { currentPath, go } from "../shell/router.js";

/**
 * Only a match that starts from now on does, so that a player can look at the standings in play.
 * @type {(tournament: {id: string}, signal: AbortSignal, afterMilliseconds?: number) => void}
 */
export function goToNextMatch({ id }, signal, afterMilliseconds = 0) {
  const arrived = performance.now();
  /** @param {Event} event */
  async function changed(event) {
    const { match, before } = /** @type {import("../mine/my-matches.js").MatchChange} */ (event)
      .detail;
    const isNew = serverNow() - Date.parse(match.createdAt) < performance.now() - arrived;
    const path = `matches/${match.id}`;
    if (before || !isNew || match.tournament?.id !== id || match.endedAt || currentPath() === path)
      return;
    notify(`Round ${match.round} has begun.`);
    await sleep(afterMilliseconds, signal);
    if (!signal.aborted) go(path);
  }
  myMatchEvents.addEventListener("change", changed, { signal });
}
