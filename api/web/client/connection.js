/** Whether the server can be reached, for the banner that says so. */

import { redraw } from "../lib/redraw.js";

/** @type {Set<unknown>} */
const waiting = new Set();

/** Fires `doubt` when a request has got no answer, so that the socket is tested too. */
export const networkEvents = new EventTarget();

export const doubtTheNetwork = () => networkEvents.dispatchEvent(new Event("doubt"));

export const isCutOff = () => waiting.size > 0;

/** @type {(who: unknown, cutOff: boolean) => void} */
export function report(who, cutOff) {
  if (cutOff === waiting.has(who)) return;
  if (cutOff) waiting.add(who);
  else waiting.delete(who);
  redraw();
}
