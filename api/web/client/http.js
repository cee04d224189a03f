/** Queries and mutations. Both are sent again until the server answers, so a restart is a pause. */

import { backoff, sleep } from "../lib/time.js";
import { report } from "./connection.js";
import { credentials, setLogin } from "./session.js";

const PATIENCE = 20_000;
const PASSING_STATUSES = [429, 502, 503, 504];

/** The server's expected no. */
export class Refused extends Error {
  /** @param {{code: string, message: string}} refusal */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** @type {(errors?: GraphQLError[]) => boolean} Whether the same request may work later. */
export const isPassing = (errors = []) => errors.some((error) => error.extensions?.retryable);

/**
 * @param {string} document
 * @param {object} [variables]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function query(document, variables = {}, signal = undefined) {
  const request = { query: document, variables };
  try {
    for (let failures = 0; ; failures++) {
      const { status, data, errors } = await post(request);
      signal?.throwIfAborted();
      if (status && !PASSING_STATUSES.includes(status) && !isPassing(errors)) {
        if (data && !errors) return data;
        throw new Error(errors?.[0].message ?? `the server answered with status ${status}`);
      }
      const { code, retryAfterSeconds: wait = 0 } = errors?.[0].extensions ?? {};
      report(request, code !== "RATE_LIMITED" && failures > 0);
      await sleep(wait * 1000 + backoff(failures), signal);
    }
  } finally {
    report(request, false);
  }
}

/** @type {(request: object) => Promise<{status: number, data?: any, errors?: GraphQLError[]}>} */
async function post(request) {
  try {
    const response = await fetch("graphql", {
      method: "POST",
      headers: { "content-type": "application/json", accept: "application/json", ...credentials() },
      body: JSON.stringify(request),
      signal: AbortSignal.timeout(PATIENCE),
    });
    const isJson = response.headers.get("content-type")?.includes("json");
    return { ...(isJson ? await response.json() : {}), status: response.status };
  } catch {
    return { status: 0 };
  }
}

/**
 * The payload of a mutation; a refusal is thrown.
 * @param {string} name
 * @param {object} input
 * @param {string} [selection]
 */
export async function mutate(name, input, selection = "") {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input`;
  const document = `mutation($input: ${type}!) {
    payload: ${name}(input: $input) { refusal { code message } ${selection} }
  }`;
  const { payload } = await query(document, { input });
  if (payload.refusal?.code === "UNAUTHENTICATED" && "requestId" in input) setLogin(null);
  if (payload.refusal) throw new Refused(payload.refusal);
  return payload;
}

/** @type {typeof mutate} A mutation on a match. Its request id makes it safe to send twice. */
export const command = (name, input, selection = "match { id }") =>
  mutate(name, { ...input, requestId: randomText() }, selection);

/** 128 random bits, for request ids and secrets, and for a player's share in the dice. */
export const randomText = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) =>
    part.toString(16).padStart(8, "0"),
  ).join("");
