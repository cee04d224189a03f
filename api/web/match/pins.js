/**
 * What this browser saw of a match, its ending included. A server that later told another story,
 * however consistent, would disagree with these.
 */

import { subscriptionEvents } from "../client/subscriptions.js";
import { recall, remember } from "../lib/storage.js";

const PINS_REMEMBERED = 300;

/** @typedef {{id: string, commitment: string, head: string, version: number, isEnd?: boolean}} Pin */

const all = () => recall("pins", /** @type {Pin[]} */ ([]));

/** @param {string} id */
export const pinsOf = (id) => all().filter((each) => each.id === id);

/** One visit's pins. Those of earlier visits stay, since a hash vouches only for its own history. */
export class Pins {
  #lastHead = "";

  /** @param {Match} match */
  add({ id, version, endedAt, fairness: { commitment, head } }) {
    const others = all().filter((each) => each.head !== this.#lastHead || endedAt);
    if (others.some((each) => each.head === head)) return;
    this.#lastHead = head;
    const pin = { id, commitment, head, version, isEnd: endedAt !== null };
    // Browsing through old matches must not push out those that were seen in play.
    const live = new Set([pin, ...others].filter(({ isEnd }) => !isEnd).map((each) => each.id));
    const ranked = others.toSorted(
      (one, other) => Number(live.has(other.id)) - Number(live.has(one.id)),
    );
    remember("pins", [pin, ...ranked].slice(0, PINS_REMEMBERED));
  }
}

// A server that owns up to a loss may go on differently from there.
subscriptionEvents.addEventListener("rewound", () => {
  const ended = new Set(
    all()
      .filter(({ isEnd }) => isEnd)
      .map(({ id }) => id),
  );
  remember(
    "pins",
    all().filter(({ id }) => ended.has(id)),
  );
});
