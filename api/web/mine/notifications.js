/** Web Push: alerts that reach the player while the page is closed. */

import { mutate, query } from "../client/http.js";
import { me, sessionEvents } from "../client/session.js";
import { h } from "../lib/dom.js";
import { checkbox } from "../shell/forms.js";
import { asSentence, notify } from "../shell/notices.js";
import { prefer, preferences } from "../shell/preferences.js";
import { go } from "../shell/router.js";

const isPossible =
  "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;
const isOn = () => isPossible && preferences.notifications && Notification.permission === "granted";

const WORKER = "web/service-worker.js";
const workerAddress =
  Reflect.get(window, "trustedTypes")
    ?.createPolicy("service-worker", { createScriptURL: () => WORKER })
    .createScriptURL("") ?? WORKER;

/** Each draws the checkbox afresh, which unticks it. */
let failures = 0;

async function subscribe() {
  await navigator.serviceWorker.register(workerAddress, { scope: "./" });
  const { pushManager } = await navigator.serviceWorker.ready;
  const { pushKey } = await query("{ pushKey }");
  const options = { userVisibleOnly: true, applicationServerKey: pushKey };
  const subscription = await pushManager.subscribe(options).catch(async (error) => {
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe(); // it was for another key
    return pushManager.subscribe(options);
  });
  const { endpoint, keys } = subscription.toJSON();
  if (me()) await mutate("subscribeToPush", { endpoint, ...keys });
}

/** A subscription ends with its token, and a browser may replace it at any time. */
export function renewPush() {
  if (isOn() && me()) subscribe().catch(() => {}); // the next visit tries again
}

/** @param {boolean} isWanted */
async function choose(isWanted) {
  prefer({ notifications: false });
  try {
    if (!isWanted) return void (me() && (await mutate("unsubscribeFromPush", {})));
    if ((await Notification.requestPermission()) !== "granted")
      throw new Error("this browser allows the page no notifications");
    await subscribe();
    prefer({ notifications: true });
    notify("You will be told of your turns, even with the page closed.");
  } catch (error) {
    failures += 1;
    notify(asSentence(/** @type {Error} */ (error).message));
  }
}

export const notificationSetting = () =>
  isPossible
    ? h(
        "div",
        { key: failures },
        checkbox(
          "Notify me of my turns, even with the page closed",
          "notifications",
          isOn(),
          choose,
        ),
      )
    : h(
        "p.aside",
        "Alerts with the page closed need HTTPS. On an iPhone, first add the page to the Home Screen.",
      );

export const notificationOffer = () =>
  isPossible &&
  !isOn() &&
  Notification.permission !== "denied" &&
  h("button.link", { onclick: () => choose(true) }, "Notify me of my turns");

sessionEvents.addEventListener("change", renewPush);
if (isPossible) navigator.serviceWorker.onmessage = ({ data: path }) => go(path);
