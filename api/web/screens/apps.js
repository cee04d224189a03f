/** What can act for the player, or is told of their matches: apps, tokens and webhooks. */

import { askForPlayer } from "../account/signing-in.js";
import { loadTokens, tokenSheets } from "../apps/tokens.js";
import { loadWebhooks, webhookSheet } from "../apps/webhooks.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { sleep } from "../lib/time.js";
import { emptyState } from "../shell/parts.js";

const TITLE = "Apps and tokens";
const WHILE_TESTING = 1000;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function appsScreen({ signal }) {
  const title = () => TITLE;
  if (!me()) {
    const logIn = h("button.button.primary", { onclick: () => askForPlayer("logIn") }, "Log in");
    return { title, view: () => emptyState(TITLE, "Log in to see yours.", logIn) };
  }
  const load = () => Promise.all([loadTokens(signal), loadWebhooks(signal)]);
  let [tokens, webhooks] = await load();

  const isTesting = () =>
    webhooks.some(({ deliveries }) =>
      deliveries.some((each) => each.type === "TEST" && each.nextAttemptAt),
    );

  async function refresh() {
    [tokens, webhooks] = await load();
    redraw();
    if (isTesting())
      sleep(WHILE_TESTING, signal)
        .then(refresh)
        .catch(() => {});
  }

  const view = () =>
    h(
      "div.page.apps",
      h("h1", TITLE),
      tokenSheets(tokens, refresh),
      webhookSheet(webhooks, refresh),
    );
  return { title, view };
}
