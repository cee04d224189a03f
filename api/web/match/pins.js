/**
 * What this browser saw of a match before its end. A server that later told another story,
 * however consistent, would disagree with these.
 */

import { recall, remember } from "../lib/storage.js";

const MATCHES_REMEMBERED = 100;

/** @typedef {{id: string, commitment: string, head: string, version: number}} Pin */

const pins = () => recall("pins", /** @type {Pin[]} */ ([]));

/** @param {string} id */
export const pinOf = (id) => pins().find((each) => each.id === id);

/** @param {Match} match */
export function pin({ id, version, endedAt, fairness }) {
  if (endedAt) return;
  const commitment = pinOf(id)?.commitment ?? fairness.commitment;
  const others = pins().filter((each) => each.id !== id);
  remember(
    "pins",
    [{ id, commitment, head: fairness.head, version }, ...others].slice(0, MATCHES_REMEMBERED),
  );
}
