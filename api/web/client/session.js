/** Who is playing in this browser. */

import { redraw } from "../lib/redraw.js";
import { recall, remember } from "../lib/storage.js";

/** @typedef {{token: string, player: Player, isModerator?: boolean}} Login */

/** @type {Login | null} */
let login = recall("login", null);

/** Fires `change` when the player does, in this tab or in another. */
export const sessionEvents = new EventTarget();

export const me = () => login?.player ?? null;

export const isModerator = () => login?.isModerator ?? false;

/** @returns {Record<string, string>} For an HTTP request, and for a socket's greeting. */
export const credentials = () => (login ? { authorization: `Bearer ${login.token}` } : {});

/** @param {Login | null} next */
export function setLogin(next) {
  remember("login", next);
  adopt(next);
}

/** @param {Partial<Login>} changes What the server now says of the same log-in. */
export const amendLogin = (changes) => login && setLogin({ ...login, ...changes });

/** @param {Login | null} next */
function adopt(next) {
  const changed = next?.token !== login?.token;
  login = next;
  if (changed) sessionEvents.dispatchEvent(new Event("change"));
  redraw();
}

addEventListener("storage", ({ key }) => {
  if (key === "ciub.login") adopt(recall("login", null));
});
