/** Short messages that come and go, and actions that may end in one. */

import { isCutOff } from "../client/connection.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";

const SHOWN_FOR = 7000;

/** @type {Child} */
let notice = null;
let timer = 0;

/** @param {Child} message */
export function notify(message) {
  notice = message;
  clearTimeout(timer);
  if (message) timer = setTimeout(() => notify(null), SHOWN_FOR);
  redraw();
}

/** @type {(text: string) => string} The API's messages are written to follow a colon. */
export const asSentence = (text) =>
  `${/^[a-z]+\d/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1)}${/[.?!]$/.test(text) ? "" : "."}`;

/**
 * A click handler that shows its button as busy, and then why the action failed, if it did.
 * @param {() => Promise<unknown>} action
 */
export const attempt = (action) => async (/** @type {Event} */ event) => {
  const button = /** @type {Element} */ (event.target).closest("button") ?? document.body;
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    if (name !== "AbortError") notify(asSentence(message));
  } finally {
    button.removeAttribute("aria-busy");
  }
};

/** @param {Child} alerts Those that stay for as long as their cause does. */
export const notices = (alerts) =>
  h(
    "div.notices",
    { role: "status" },
    alerts,
    isCutOff() && h("p.notice.offline", "The server is out of reach. Trying again…"),
    notice && h("p.notice", notice),
  );
