/** The server's name, its announcement, and who may use it. */

import { redraw } from "../lib/redraw.js";
import { query } from "./http.js";
import { subscribe } from "./subscriptions.js";

const FIELDS = "{ name announcement registration isMembersOnly }";

export const server = {
  name: "ciúb",
  /** @type {string | null} */
  announcement: null,
  registration: "OPEN",
  isMembersOnly: false,
};

/** @param {typeof server} now */
function take(now) {
  Object.assign(server, now);
  redraw();
}

const look = async () => take((await query(`{ server ${FIELDS} }`)).server);

/** Resolves once `server` is filled in, and keeps it current from then on. */
export async function followServer() {
  await look();
  subscribe(
    {
      document: `subscription { serverUpdates ${FIELDS} }`,
      next: take,
      poll: look,
      failed: () => setTimeout(followServer, 10_000),
    },
    new AbortController().signal,
  );
}
