/** Subscriptions that outlast any connection. They use a WebSocket wherever one gets through. */

import { backoff } from "../lib/time.js";
import { report } from "./connection.js";
import { inPlainWords, isPassing, isReachable } from "./http.js";
import { credentials, loseLogin, me, sessionEvents } from "./session.js";
import { Socket } from "./socket.js";
import { Streams } from "./streams.js";

/** So many sockets in a row have to fail while requests get through, since a restart fails one. */
const REFUSED_UPGRADES = 2;
const RETRY_UPGRADE_AFTER = 60_000;

/** @type {Map<string, Subscription>} */
const subscriptions = new Map();
/** @type {Carrier | null} */
let carrier = null;
/** @type {Socket | null} */
let socket = null;
let failures = 0;
let refusedUpgrades = 0;
let lastId = 0;
let timer = 0;

/** Fires `rewound` when the server has lost events, just before the page is loaded again. */
export const subscriptionEvents = new EventTarget();

export const lacksSocket = () => carrier instanceof Streams;

/** @type {(subscription: Subscription, signal: AbortSignal) => void} */
export function subscribe(subscription, signal) {
  if (signal.aborted) return;
  const id = String(++lastId);
  subscriptions.set(id, subscription);
  signal.addEventListener("abort", () => subscriptions.delete(id) && carrier?.stop(id));
  if (carrier) start(id, subscription);
  else if (!socket) connect();
}

function connect() {
  clearTimeout(timer);
  socket?.close();
  socket = null;
  if (!subscriptions.size) return report(subscriptions, false);
  const opened = new Socket({
    ready: () => use(opened),
    received,
    lost: (hasOpened) => lost(opened, hasOpened),
  });
  socket = opened;
}

/** @param {Carrier} next */
function use(next) {
  carrier?.close();
  carrier = next;
  failures = refusedUpgrades = 0;
  report(subscriptions, false);
  for (const [id, subscription] of subscriptions) start(id, subscription);
}

/** @type {(failed: Socket, hasOpened: boolean) => Promise<void>} */
async function lost(failed, hasOpened) {
  if (!lacksSocket()) {
    carrier = null;
    const isRefused = !hasOpened && (await isReachable());
    if (socket !== failed) return;
    refusedUpgrades = isRefused ? refusedUpgrades + 1 : 0;
    report(subscriptions, failures > 0 && !isRefused);
    if (refusedUpgrades >= REFUSED_UPGRADES) use(new Streams(received));
  }
  timer = setTimeout(connect, lacksSocket() ? RETRY_UPGRADE_AFTER : backoff(failures++));
}

/** @type {Receiver} */
function received(id, answer) {
  const subscription = subscriptions.get(id);
  if (!subscription) return;
  if (!answer) {
    if (subscription.isOver?.()) subscriptions.delete(id);
    else renew(id, subscription);
  } else if (answer.errors) refused(id, subscription, answer.errors);
  else subscription.next(Object.values(answer.data)[0]);
}

/** @type {(id: string, subscription: Subscription, errors: GraphQLError[]) => void} */
function refused(id, subscription, errors) {
  const code = errors[0].extensions?.code;
  carrier?.stop(id);
  if (me() && code === "UNAUTHENTICATED") loseLogin(credentials());
  else if (code === "LOG_REWOUND") {
    // Anything that the page shows may be among what the server has lost.
    subscriptionEvents.dispatchEvent(new Event("rewound"));
    location.reload();
  } else if (isPassing(errors)) renew(id, subscription);
  else {
    subscriptions.delete(id);
    subscription.failed(new Error(inPlainWords(200, errors)));
  }
}

/** @type {(id: string, subscription: Subscription) => void} */
function renew(id, subscription) {
  const owner = carrier;
  setTimeout(() => {
    // A new carrier has started it already.
    if (carrier !== owner || !subscriptions.has(id)) return;
    if (subscription.isOnlyInView) carrier?.stop(id); // coming into view may have started it
    start(id, subscription);
  }, backoff(3));
}

/** @type {(id: string, subscription: Subscription) => void} */
function start(id, subscription) {
  if (subscription.isOnlyInView && document.hidden) return carrier?.stop(id);
  carrier?.start(id, subscription);
  subscription.started?.();
}

// A connection speaks for the player whom it began with.
sessionEvents.addEventListener("change", () => {
  if (lacksSocket()) return use(new Streams(received));
  carrier = null;
  connect();
});
document.addEventListener("visibilitychange", () => {
  for (const [id, subscription] of subscriptions) {
    if (subscription.isOnlyInView) start(id, subscription);
  }
});
addEventListener("online", () => carrier || connect());
