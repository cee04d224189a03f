/**
 * The server's time, whatever this computer's clock says. It is never too early, so that no clock
 * shows more time than is left.
 */

/** @typedef {{wall: number, steady: number}} Instant Of this computer. */

/** @type {{time: number, at: Instant} | null} The server's time was at most `time` then. */
let known = null;

/** @returns {Instant} */
export const instant = () => ({ wall: Date.now(), steady: performance.now() });

/** @param {Instant} then One clock stands still during sleep, and the other can be set back. */
const since = (then) => Math.max(Date.now() - then.wall, performance.now() - then.steady);

export const isClockSet = () => known !== null;

export const serverNow = () => (known ? known.time + since(known.at) : Date.now());

/**
 * An answer was made after its request had been sent, however late it is handled.
 * @type {(serverTime: string, sentAt: Instant) => void}
 */
export function setClockByAnswer(serverTime, sentAt) {
  const time = Date.parse(serverTime);
  if (!known || time + since(sentAt) < serverNow() || time > serverNow())
    known = { time, at: sentAt };
}

/** @param {{serverTime: string}} match Of unknown age, so it can only move the clock on. */
export function advanceClockTo({ serverTime }) {
  const time = Date.parse(serverTime);
  if (known && time > serverNow()) known = { time, at: instant() };
}
