/**
 * Subscriptions as server-sent events, for where a proxy lets no WebSocket through.
 *
 * Over HTTP/1.1 a browser's tabs share six connections, and a move needs one. So a hidden tab holds
 * no stream, and a subscription that can do without one gets none. Only the window that was used
 * last keeps its streams open. Any other takes what has come, and asks again a moment later.
 */

import { recall, remember } from "../lib/storage.js";
import { sleep } from "../lib/time.js";
import { report } from "./connection.js";
import { fetchGraphQL } from "./http.js";

const POLL_EVERY = 3000;
const LONGEST_SILENCE = 40_000;
const BRIEFLY = 500;
const THIS_WINDOW = Math.random();

const comeToTheFront = () => document.hidden || remember("front-window", THIS_WINDOW);
const isInFront = () => recall("front-window", 0) === THIS_WINDOW;

/** @implements {Carrier} */
export class Streams {
  /** @type {Map<string, AbortController>} */
  #running = new Map();
  #received;

  /** @param {Receiver} received */
  constructor(received) {
    this.#received = received;
    comeToTheFront();
    addEventListener("focus", comeToTheFront);
  }

  /** @type {Carrier["start"]} */
  start(id, subscription) {
    this.stop(id);
    const running = new AbortController();
    this.#running.set(id, running);
    if (subscription.poll) poll(subscription.poll, running.signal);
    else this.#stream(id, subscription, running.signal);
  }

  /** @param {string} id */
  stop(id) {
    this.#running.get(id)?.abort();
    this.#running.delete(id);
  }

  close() {
    report(this, false);
    for (const id of this.#running.keys()) this.stop(id);
  }

  /** @type {(id: string, subscription: Subscription, stopped: AbortSignal) => Promise<void>} */
  async #stream(id, { document: query, variables }, stopped) {
    if (document.hidden) await visibilityChange(stopped);
    const pause = new AbortController();
    const signal = AbortSignal.any([stopped, pause.signal]);
    visibilityChange(signal).then(() => pause.abort());
    let watchdog = setTimeout(() => pause.abort(), LONGEST_SILENCE);
    let giveWay = 0;
    try {
      const response = await fetchGraphQL(
        { query, variables: variables?.() },
        "text/event-stream",
        signal,
      );
      report(this, !response.ok);
      if (!response.ok || !response.body) return this.#received(id, await response.json());
      giveWay = setInterval(() => isInFront() || pause.abort(), BRIEFLY);
      for await (const line of linesOf(response.body)) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => pause.abort(), LONGEST_SILENCE);
        if (line.startsWith("data: {")) this.#received(id, JSON.parse(line.slice("data: ".length)));
      }
    } catch {
      if (!signal.aborted) report(this, true);
    } finally {
      clearTimeout(watchdog);
      clearInterval(giveWay);
      pause.abort();
    }
    if (!stopped.aborted) this.#received(id, null);
  }
}

/** @type {(look: () => Promise<unknown>, stopped: AbortSignal) => Promise<void>} */
async function poll(look, stopped) {
  while (!stopped.aborted) {
    await look().catch(() => {}); // the next look may succeed
    await sleep(POLL_EVERY, stopped);
  }
}

/** @param {AbortSignal} signal */
const visibilityChange = (signal) =>
  new Promise((changed) =>
    document.addEventListener("visibilitychange", changed, { signal, once: true }),
  );

/** @param {NonNullable<Response["body"]>} body */
async function* linesOf(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}
