/** What must not be missed on any screen: a turn, a seat that is kept, an offer, a lost log-in. */

import { askForPlayer } from "../account/signing-in.js";
import { lostLogin, setLogin } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { clock, isUrgent } from "../match/clock.js";
import { leaveButton, offerButtons, opponentsOf } from "../mine/buttons.js";
import { myMatches, myTurns, stageOf } from "../mine/my-matches.js";
import { isSearching } from "../mine/quick-match.js";
import { comeBackButton, myWithdrawals, withdrawalWords } from "../mine/withdrawals.js";
import { closeDialog, isDialogOpen } from "./dialog.js";
import { iconButton, mySeatAt } from "./parts.js";
import { currentPath } from "./router.js";

const LONG_TURN_SECONDS = 3600;

/** @type {Set<string>} */
const dismissed = new Set();

/** @param {Shown} screen */
export function alerts(screen) {
  const isUnseen = (/** @type {OwnMatch} */ match) => !screen.shows?.(match);
  const all = [
    ...myTurns()
      .filter((match) => isUnseen(match) || isDialogOpen())
      .map(turnAlert),
    ...myMatches().filter(isUnseen).flatMap(lobbyAlert),
    ...myWithdrawals().flatMap(withdrawalAlert),
  ];
  const first = all.find(({ key }) => !dismissed.has(key));
  const dismiss = () => {
    for (const { key } of all) dismissed.add(key);
    redraw();
  };
  if (lostLogin()) return loggedOut();
  return first && alert(first.content, dismiss);
}

/** @param {OwnMatch} match One that was dismissed comes back when the time runs low. */
const turnAlert = (match) => ({
  key: `${match.id} ${match.board?.turn} ${isUrgent(match)}`,
  content: [
    h("span.alert-words", "Your turn against ", h("bdi", opponentsOf(match))),
    clock(match),
    h("a.button.small", { href: `#/matches/${match.id}`, onclick: closeDialog }, "Go there"),
  ],
});

/** @type {(match: OwnMatch) => {key: string, content: Child}[]} */
function lobbyAlert(match) {
  const [key, stage] = [match.id, stageOf(match)];
  if (stage === "offered") {
    const { name } = match.organizer ?? match.players[0];
    const offer = match.rematchOf ? " offers a rematch" : " invites you to a match";
    const words = h("a.alert-words", { href: `#/matches/${key}` }, h("bdi", name), offer);
    return [{ key, content: [words, offerButtons(match)] }];
  }
  const canStartUnasked = match.autoStart || mySeatAt(match) !== 0;
  if (stage !== "seated" || !canStartUnasked || match.turnSeconds >= LONG_TURN_SECONDS) return [];
  const words = isSearching(match)
    ? "Looking for an opponent…"
    : "Your table can start at any time";
  return [
    { key, content: [h("a.alert-words", { href: `#/matches/${key}` }, words), leaveButton(match)] },
  ];
}

/** @type {(tournament: Withdrawal) => {key: string, content: Child}[]} */
function withdrawalAlert(tournament) {
  const key = `missed ${tournament.standing?.missedMatchId}`;
  const told = [
    "",
    `tournaments/${tournament.id}`,
    `matches/${tournament.standing?.missedMatchId}`,
  ];
  const content = [h("span.alert-words", withdrawalWords(tournament)), comeBackButton(tournament)];
  return told.includes(currentPath()) ? [] : [{ key, content }];
}

const loggedOut = () =>
  alert(
    [
      h(
        "span.alert-words",
        "You are no longer logged in as ",
        h("bdi", lostLogin()),
        ". That was done elsewhere: by logging out, a new password, a deletion or a ban.",
      ),
      h("button.button.small", { onclick: () => askForPlayer("logIn") }, "Log in again"),
    ],
    () => setLogin(null),
  );

/** @type {(content: Child, dismiss: () => void) => View} */
const alert = (content, dismiss) =>
  h(
    "div.alert.panel",
    content,
    iconButton("close", "Dismiss", dismiss, { class: { quiet: true } }),
  );
