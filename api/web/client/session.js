/** Who is playing in this browser. */

import { redraw } from "../lib/redraw.js";
import { recall, remember } from "../lib/storage.js";

/** @typedef {{token: string, player: Player, isModerator?: boolean, wasRenamed?: boolean}} Login */

/** @type {Login | null} */
let login = recall("login", null);

/** The name of a log-in that ended elsewhere, until the visitor has been told. */
let lostName = "";

/** Fires `change` when the player does, in this tab or in another. */
export const sessionEvents = new EventTarget();

export const me = () => login?.player ?? null;

export const wasRenamed = () => login?.wasRenamed ?? false;

export const isModerator = () => login?.isModerator ?? false;

/** @returns {Record<string, string>} For an HTTP request, and for a socket's greeting. */
export const credentials = () => (login ? { authorization: `Bearer ${login.token}` } : {});

/** @param {Login | null} next */
export function setLogin(next) {
  lostName = "";
  remember("login", next);
  adopt(next);
}

export const lostLogin = () => lostName;

/** @param {Record<string, string>} refused The credentials that the server no longer accepts. */
export function loseLogin(refused) {
  if (!login || refused.authorization !== credentials().authorization) return;
  const { name } = login.player;
  remember("refused-login", login); // it may be an account's only key, and a ban can be lifted
  setLogin(null);
  lostName = name;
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
  if (key !== "ciub.login" && key !== null) return;
  const next = recall("login", /** @type {Login | null} */ (null));
  lostName = next ? "" : (me()?.name ?? lostName);
  adopt(next);
});

/** @param {{id: string} | null} player */
export const isMe = (player) => Boolean(player && player.id === me()?.id);
