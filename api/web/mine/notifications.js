/** The browser's own notifications, for a turn that begins while the page is out of view. */

import { h } from "../lib/dom.js";
import { countdown } from "../lib/words.js";
import { secondsLeft } from "../match/clock.js";
import { checkbox } from "../shell/forms.js";
import { notify } from "../shell/notices.js";
import { prefer, preferences } from "../shell/preferences.js";
import { go } from "../shell/router.js";
import { opponentsOf } from "./buttons.js";
import { myMatchEvents, stageOf } from "./my-matches.js";

// Browsers on phones notify only through a service worker, and none does over plain HTTP.
const isPossible =
  "Notification" in window && isSecureContext && !/Android/.test(navigator.userAgent);
const isOn = () => isPossible && preferences.notifications && Notification.permission === "granted";

/** @param {boolean} isWanted */
async function choose(isWanted) {
  const isGranted = isWanted && (await Notification.requestPermission()) === "granted";
  prefer({ notifications: isGranted });
  if (isWanted && !isGranted) notify("This browser allows the page no notifications.");
}

export const notificationSetting = () =>
  isPossible &&
  checkbox("Notify me of my turns while I look elsewhere", "notifications", isOn(), choose);

export const notificationOffer = () =>
  isPossible &&
  !isOn() &&
  Notification.permission !== "denied" &&
  h("button.link", { onclick: () => choose(true) }, "Notify me of my turns");

/** @type {(title: string, about: {body: string, path: string, tag?: string}) => void} */
export function notifyOutOfView(title, { body, path, tag = path }) {
  if (!isOn() || document.hasFocus()) return;
  const notification = new Notification(title, { body, tag });
  notification.onclick = () => {
    focus();
    go(path);
    notification.close();
  };
}

myMatchEvents.addEventListener("change", (event) => {
  const { match, before } = /** @type {import("./my-matches.js").MatchChange} */ (event).detail;
  if (stageOf(match) !== "on turn" || before?.board?.turn === match.board?.turn) return;
  notifyOutOfView("Your turn at ciúb", {
    body: `Against ${opponentsOf(match)}, with ${countdown(secondsLeft(match))} left.`,
    path: `matches/${match.id}`,
    tag: `${match.id} ${match.board?.turn}`,
  });
});
