/** Whether the server can be reached, for the banner that says so. */

import { redraw } from "../lib/redraw.js";

/** @type {Set<unknown>} */
const waiting = new Set();

export const isCutOff = () => waiting.size > 0;

/** @type {(who: unknown, cutOff: boolean) => void} */
export function report(who, cutOff) {
  if (cutOff === waiting.has(who)) return;
  if (cutOff) waiting.add(who);
  else waiting.delete(who);
  redraw();
}
