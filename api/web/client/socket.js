/** One graphql-transport-ws connection, which notices when its network has gone. */

import { networkEvents } from "./connection.js";
import { credentials } from "./session.js";

const PING_EVERY = 5000;
const ANSWER_WITHIN = 4000;

/** @implements {Carrier} */
export class Socket {
  #socket;
  #closing = new AbortController();
  #lose;
  #timer = 0;
  #isWaiting = true;

  /** @param {{ready: () => void, received: Receiver, lost: (hasOpened: boolean) => void}} listener */
  constructor({ ready, received, lost }) {
    const { signal } = this.#closing;
    const address = new URL("graphql", location.href).href.replace(/^http/, "ws");
    let hasOpened = false;
    this.#lose = () => {
      this.close();
      lost(hasOpened);
    };
    const greet = () => {
      hasOpened = true;
      this.#send({ type: "connection_init", payload: credentials() });
    };
    const receive = (/** @type {MessageEvent} */ { data }) => {
      const { type, id, payload } = JSON.parse(data);
      this.#isWaiting = false;
      this.#after(PING_EVERY, () => this.#ping());
      if (type === "ping") this.#send({ type: "pong" });
      else if (type === "connection_ack") ready();
      else if (type !== "pong")
        received(id, type === "error" ? { errors: payload } : (payload ?? null));
    };
    this.#socket = new WebSocket(address, "graphql-transport-ws");
    this.#socket.addEventListener("open", greet, { signal });
    this.#socket.addEventListener("message", receive, { signal });
    this.#socket.addEventListener("close", this.#lose, { signal });
    networkEvents.addEventListener("doubt", () => this.#ping(), { signal });
    this.#after(PING_EVERY + ANSWER_WITHIN, this.#lose);
  }

  /** @type {Carrier["start"]} */
  start(id, { document, variables }) {
    this.#send({ id, type: "subscribe", payload: { query: document, variables: variables?.() } });
  }

  /** @param {string} id */
  stop(id) {
    this.#send({ id, type: "complete" });
  }

  close() {
    clearTimeout(this.#timer);
    this.#closing.abort();
    this.#socket.close();
  }

  /** A socket whose network has gone can look open for many minutes. */
  #ping() {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    this.#send({ type: "ping" });
    this.#after(ANSWER_WITHIN, this.#lose);
  }

  /** @type {(milliseconds: number, action: () => void) => void} */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }

  /** @param {object} message */
  #send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
