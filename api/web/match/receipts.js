/** The server's signed word for the matches that this browser saw being played. */

import { fetchGraphQL } from "../client/http.js";
import { recall, remember } from "../lib/storage.js";

const RECEIPTS_REMEMBERED = 600;
const ASK_EVERY = 30_000;
const PATIENCE = 10_000;

const all = () => recall("receipts", /** @type {{id: string, signed: string}[]} */ ([]));

/** One visit's receipts: the newest during play, and that of the ending. Earlier visits' stay. */
export class Receipts {
  #askedAt = -Infinity;
  #sawPlay = false;
  /** @type {string | null} */
  #newest = null;

  /** @param {Match} match */
  async add({ id, status, endedAt }) {
    const isDue = endedAt
      ? this.#sawPlay
      : status === "PLAYING" && performance.now() > this.#askedAt + ASK_EVERY;
    if (!isDue) return;
    this.#sawPlay = !endedAt;
    this.#askedAt = performance.now();
    const signed = await newReceipt(id);
    if (!signed) return;
    const replaced = endedAt ? null : this.#newest;
    const others = all().filter((each) => each.signed !== replaced);
    remember("receipts", [{ id, signed }, ...others].slice(0, RECEIPTS_REMEMBERED));
    this.#newest = signed;
  }
}

/** @param {string} id Those that this browser has kept, oldest first, and a new one. */
export async function receiptsOf(id) {
  const fresh = await newReceipt(id);
  const kept = all()
    .filter((each) => each.id === id)
    .map(({ signed }) => signed);
  return [...new Set([...kept.reverse(), ...(fresh ? [fresh] : [])])];
}

/**
 * The data of a query that is tried once, since play must never wait for it. Null if it fails.
 * @type {(query: string, variables?: object) => Promise<any>}
 */
export const askOnce = (query, variables = {}) =>
  fetchGraphQL({ query, variables }, "application/json", AbortSignal.timeout(PATIENCE))
    .then((response) => response.json())
    .then(({ data, errors }) => (errors ? null : data))
    .catch(() => null);

/** @type {(id: string) => Promise<string | undefined>} */
const newReceipt = async (id) =>
  (await askOnce("query($id: ID!) { match(id: $id) { receipt } }", { id }))?.match?.receipt;
