/** What must not be missed on any screen. Dismissing one alert leaves the others. */

import { askForPlayer } from "../account/signing-in.js";
import { lostLogin, me, setLogin, wasRenamed } from "../client/session.js";
import { unreadAlerts } from "../community/unread.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { recall, remember } from "../lib/storage.js";
import {
  newsOf,
  offerAlert,
  seatAlert,
  turnAlert,
  turnKey,
  withdrawalAlert,
} from "../mine/alerts.js";
import { myMatches, myTurns } from "../mine/my-matches.js";
import { myWithdrawals } from "../mine/withdrawals.js";
import { isDialogOpen } from "./dialog.js";
import { iconButton } from "./parts.js";

/** Further ones wait for a place. */
const MOST_SHOWN = 3;
const KEYS_REMEMBERED = 300;

const dismissedKeys = () => recall(`dismissed.${me()?.id}`, /** @type {string[]} */ ([]));

/** @param {string[]} keys */
function dismiss(keys) {
  const before = dismissedKeys();
  const all = [...new Set([...before, ...keys])];
  if (all.length > before.length) remember(`dismissed.${me()?.id}`, all.slice(-KEYS_REMEMBERED));
}

/** @param {Shown} screen */
export function alerts(screen) {
  if (lostLogin()) return loggedOut();
  const isInView = (/** @type {OwnMatch} */ match) => Boolean(screen.shows?.(match));
  const matches = myMatches();
  const unseen = matches.filter((match) => !isInView(match));
  if (!document.hidden)
    dismiss(
      matches
        .filter(isInView)
        .flatMap(newsOf)
        .flatMap(({ keys }) => keys),
    );
  const dismissed = new Set(dismissedKeys());
  const turns = myTurns().filter(
    (match) => (!isInView(match) || isDialogOpen()) && !dismissed.has(turnKey(match)),
  );
  const all = [
    ...renameAlert(),
    ...turnAlert(turns),
    ...unseen.flatMap(offerAlert),
    ...myWithdrawals().flatMap(withdrawalAlert),
    ...unseen.flatMap(newsOf),
    ...unreadAlerts(screen),
    ...unseen.flatMap(seatAlert),
  ];
  return all
    .filter(({ keys }) => !dismissed.has(keys[0]))
    .slice(0, MOST_SHOWN)
    .map((each) => alert(each, () => dismiss(each.keys)));
}

/** @returns {Alert[]} */
function renameAlert() {
  const name = me()?.name;
  const words = h(
    "span.alert-words",
    "A moderator has changed your name to ",
    h("bdi", name),
    ". You can log in with that, or with the old one.",
  );
  return wasRenamed() ? [{ keys: [`renamed ${name}`], content: words }] : [];
}

function loggedOut() {
  const content = [
    h(
      "span.alert-words",
      "You are no longer logged in as ",
      h("bdi", lostLogin()),
      ". That was done elsewhere: by logging out, a new password, a deletion or a ban.",
    ),
    h("button.button.small", { onclick: () => askForPlayer("logIn") }, "Log in again"),
  ];
  return alert({ keys: [], content }, () => setLogin(null));
}

/** @type {(alert: Alert, dismissed: () => void) => View} */
function alert({ keys, content }, dismissed) {
  const onclick = () => {
    dismissed();
    redraw();
  };
  return h(
    "div.alert.panel",
    { key: keys[0] },
    content,
    iconButton("close", "Dismiss", onclick, { class: { quiet: true } }),
  );
}
