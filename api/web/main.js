/** The page's entry point: which screen an address shows. */

import { checkLogin } from "./account/signing-in.js";
import { followAmendments, whenAmended } from "./client/amendments.js";
import { loadComponents } from "./client/components.js";
import { followServer, server } from "./client/server.js";
import { me } from "./client/session.js";
import { guardDoubleClick } from "./lib/clicks.js";
import { render } from "./lib/dom.js";
import { drawWith, redraw } from "./lib/redraw.js";
import { followMyMatches, myTurns } from "./mine/my-matches.js";
import { renewPush } from "./mine/notifications.js";
import { lookForWithdrawals } from "./mine/withdrawals.js";
import { appsScreen } from "./screens/apps.js";
import { cardsScreen } from "./screens/cards.js";
import { appConsentScreen, deviceConsentScreen } from "./screens/consent.js";
import { headToHeadScreen } from "./screens/head-to-head.js";
import { homeScreen } from "./screens/home.js";
import { matchScreen } from "./screens/match.js";
import { moderationScreen } from "./screens/moderation.js";
import { playerScreen } from "./screens/player.js";
import { rankingsScreen } from "./screens/rankings.js";
import { replayScreen } from "./screens/replay.js";
import { tournamentScreen } from "./screens/tournament.js";
import { tournamentsScreen } from "./screens/tournaments.js";
import { forMembers, joinScreen } from "./screens/welcome.js";
import { frame } from "./shell/frame.js";
import { preferences } from "./shell/preferences.js";
import { keptTrue } from "./shell/reloading.js";
import { Router } from "./shell/router.js";

const ready = Promise.all([loadComponents(), followServer(), checkLogin().then(followMyMatches)]);
const router = new Router(ready, [
  [/^$/, forMembers(homeScreen)],
  [/^matches\/([^/]+)$/, forMembers(matchScreen)],
  [/^matches\/([^/]+)\/replay(?:\/(\d+))?$/, forMembers(replayScreen)],
  [/^players\/([^/]+)$/, forMembers(keptTrue(playerScreen))],
  [/^players\/([^/]+)\/against\/([^/]+)$/, forMembers(keptTrue(headToHeadScreen))],
  [/^tournaments$/, forMembers(keptTrue(tournamentsScreen))],
  [/^tournaments\/([^/]+)$/, forMembers(keptTrue(tournamentScreen))],
  [/^rankings$/, forMembers(keptTrue(rankingsScreen))],
  [/^join$/, joinScreen],
  [/^cards$/, cardsScreen],
  [/^moderation$/, forMembers(keptTrue(moderationScreen))],
  [/^apps$/, forMembers(appsScreen)],
  [/^authorize$/, appConsentScreen],
  [/^device$/, deviceConsentScreen],
]);

for (const start of [followAmendments, lookForWithdrawals, renewPush]) ready.then(start, () => {});
whenAmended(me, checkLogin);

addEventListener("storage", redraw); // another tab has read a message, or dismissed an alert
addEventListener("click", guardDoubleClick, { capture: true });

drawWith(() => {
  document.documentElement.dataset.theme = preferences.theme;
  const title = [router.screen.title(), server.name].filter(Boolean).join(" · ");
  document.title = myTurns().length ? `(${myTurns().length}) ${title}` : title;
  const focused = document.activeElement;
  render(/** @type {Element} */ (document.getElementById("app")), frame(router));
  if (!focused?.isConnected && document.activeElement === document.body) refocus();
});

/** A button that has done its work is gone. The keyboard goes on from where the game does. */
function refocus() {
  const next =
    document.querySelector(".rows .offered, .desk, .results h2") ?? document.querySelector("main");
  /** @type {HTMLElement} */ (next).focus({ preventScroll: true });
}
