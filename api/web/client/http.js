/** Queries and mutations. Both are sent again until the server answers, so a restart is a pause. */

import { backoff, sleep } from "../lib/time.js";
import { doubtTheNetwork, report } from "./connection.js";
import { OWN_WORDS } from "./refusals.js";
import { instant, setClockByAnswer } from "./server-time.js";
import { credentials, loseLogin } from "./session.js";

const PATIENCE = 20_000;
/** Of a command's first attempt. A repeat is harmless, and may find a connection that works. */
const HASTE = 2500;
const PASSING_STATUSES = [429, 502, 503, 504];
/** A page that was loaded before an upgrade may ask for what the server no longer has. */
const MISMATCHES = ["GRAPHQL_VALIDATION_FAILED", "BAD_USER_INPUT"];
const WAYS_IN = ["register", "logIn", "recoverAccount"];
const LOGGED_OUT = "you are no longer logged in";

/** The server's expected no. */
export class Refused extends Error {
  /** @param {Refusal} refusal */
  constructor({ code, message, reason = "", parameters = [] }) {
    const values = Object.fromEntries(parameters.map(({ name, value }) => [name, value]));
    super(OWN_WORDS[reason]?.(values) ?? message.replace(/^moves\[\d+\]: /, ""));
    this.code = code;
    this.reason = reason;
    this.parameters = values;
  }
}

/** @type {(errors?: GraphQLError[]) => boolean} Whether the same request may work later. */
export const isPassing = (errors = []) => errors.some((error) => error.extensions?.retryable);

/** @type {(errors?: GraphQLError[]) => boolean} */
const isMismatch = (errors) => MISMATCHES.includes(errors?.[0].extensions?.code ?? "");

/** @type {(document: string, variables?: object, signal?: AbortSignal) => Promise<any>} */
export const query = (document, variables = {}, signal = undefined) =>
  send({ query: document, variables }, PATIENCE, signal);

/** Whether the server answers just now. */
export const isReachable = async () =>
  (await post({ query: "{ __typename }" }, HASTE)).status === 200;

/** @type {(request: {query: string, variables: object}, patience: number, signal?: AbortSignal) => Promise<any>} */
async function send(request, patience, signal) {
  try {
    for (let failures = 0; ; failures++) {
      const sender = credentials();
      const { status, data, errors } = await post(
        request,
        Math.min(patience * 2 ** failures, PATIENCE),
      );
      signal?.throwIfAborted();
      const { code, retryAfterSeconds: wait = 0 } = errors?.[0].extensions ?? {};
      if (status && !PASSING_STATUSES.includes(status) && !isPassing(errors)) {
        if (data && !errors) return data;
        if (code === "UNAUTHENTICATED") loseLogin(sender);
        throw new Error(inPlainWords(status, errors));
      }
      if (!status) doubtTheNetwork();
      report(request, status === null || (code !== "RATE_LIMITED" && failures > 0));
      await sleep(wait * 1000 + backoff(failures), signal);
    }
  } finally {
    report(request, false);
  }
}

/** @type {(status: number, errors?: GraphQLError[]) => string} */
export function inPlainWords(status, errors) {
  if (isMismatch(errors)) return "The server did not understand the page. Try reloading it.";
  if (errors?.[0].extensions?.code === "UNAUTHENTICATED") return LOGGED_OUT;
  return errors?.[0].message ?? `the server answered with status ${status}`;
}

/**
 * The status is 0 if the connection failed, and null if it stayed silent.
 * @type {(request: object, patience: number) => Promise<{status: number | null, data?: any, errors?: GraphQLError[]}>}
 */
async function post(request, patience) {
  const [signal, sentAt] = [AbortSignal.timeout(patience), instant()];
  /** @type {(key: string, value: any) => any} */
  const noteTime = (key, value) => {
    if (key === "serverTime") setClockByAnswer(value, sentAt);
    return value;
  };
  try {
    const response = await fetchGraphQL(request, "application/json", signal);
    const isJson = response.headers.get("content-type")?.includes("json");
    return {
      ...(isJson ? JSON.parse(await response.text(), noteTime) : {}),
      status: response.status,
    };
  } catch {
    return { status: signal.aborted ? null : 0 };
  }
}

/** @type {(request: object, accept: string, signal: AbortSignal, sender?: object) => Promise<Response>} */
export const fetchGraphQL = (request, accept, signal, sender = credentials()) =>
  fetch("graphql", {
    method: "POST",
    headers: { "content-type": "application/json", accept, ...sender },
    body: JSON.stringify(request),
    signal,
  });

/**
 * The payload of a mutation; a refusal is thrown.
 * @param {string} name
 * @param {object} input
 * @param {string} [selection]
 */
export async function mutate(name, input, selection = "") {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input`;
  const document = `mutation($input: ${type}!) {
    payload: ${name}(input: $input) { refusal { code message reason parameters { name value } } ${selection} }
  }`;
  const sender = credentials();
  const patience = "requestId" in input ? HASTE : PATIENCE;
  const { payload } = await send({ query: document, variables: { input } }, patience);
  if (payload.refusal?.code === "UNAUTHENTICATED" && !WAYS_IN.includes(name)) {
    loseLogin(sender);
    throw new Refused({ ...payload.refusal, message: LOGGED_OUT });
  }
  if (payload.refusal) throw new Refused(payload.refusal);
  return payload;
}

/** @type {typeof mutate} A mutation on a match. Its request id makes it safe to send twice. */
export const command = (name, input, selection = "match { id }") =>
  mutate(name, { requestId: randomText(), ...input }, selection);

/** 128 random bits, for request ids and secrets, and for a player's share in the dice. */
export const randomText = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) =>
    part.toString(16).padStart(8, "0"),
  ).join("");
