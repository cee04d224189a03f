/** The account's webhooks, and what was last sent to each. */

import { command, mutate, query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { counted, listed, moment } from "../lib/words.js";
import { openForm } from "../shell/dialog.js";
import { checkbox, textField } from "../shell/forms.js";
import { asSentence, attempt } from "../shell/notices.js";
import { listSheet, showKey } from "./parts.js";

/** @typedef {{type: string, createdAt: string, isDelivered: boolean, attempts: number, problem: string | null, nextAttemptAt: string | null}} Delivery */
/** @typedef {{id: string, url: string, topics: string[], offReason: string | null, deliveries: Delivery[]}} Webhook */

const WEBHOOKS = `query($after: String) {
  myWebhooks(after: $after) {
    nodes {
      id url topics offReason
      deliveries(first: 5) { type createdAt isDelivered attempts problem nextAttemptAt }
    }
    ${PAGE_INFO}
  }
}`;
/** @type {Record<string, string>} */
const TOPICS = {
  YOUR_TURN: "My turn",
  MATCH_STARTED: "My match starts",
  MATCH_ENDED: "My match ends",
  INVITED: "I am invited",
  WITHDRAWN: "I miss a tournament’s match",
  RESULT: "Anyone’s result",
};

/** @type {(signal: AbortSignal) => Promise<Webhook[]>} */
export const loadWebhooks = (signal) =>
  new Pages(async (after) => (await query(WEBHOOKS, { after }, signal)).myWebhooks).all();

/** @type {(webhooks: Webhook[], refresh: () => Promise<void>) => View} */
export const webhookSheet = (webhooks, refresh) =>
  listSheet(
    "Webhooks",
    webhooks.map((webhook) => entry(webhook, refresh)),
    "A webhook tells a program of yours when it is your turn. You have none.",
    h("button.button", { onclick: () => askForWebhook(refresh) }, "Add a webhook"),
  );

/** @type {(webhook: Webhook, refresh: () => Promise<void>) => View} */
function entry({ id, url, topics, offReason, deliveries }, refresh) {
  const run = (/** @type {string} */ name) => () => mutate(name, { webhookId: id }).then(refresh);
  const remove = () =>
    openForm("Delete this webhook?", "Delete it", [h("p", url)], run("deleteWebhook"));
  return h(
    "li",
    { key: id },
    h("div", h("b", url), h("p.aside", listed(topics.map((topic) => TOPICS[topic] ?? topic)))),
    offReason &&
      h(
        "p.complaint",
        `Switched off: ${offReason}. A test that gets through switches it on again.`,
      ),
    deliveries.length > 0 &&
      h("ul.deliveries", { "aria-label": "Last deliveries" }, deliveries.map(line)),
    h(
      "div.buttons",
      h("button.button.small", { onclick: attempt(run("testWebhook")) }, "Test"),
      h("button.button.small", { onclick: remove }, "Delete"),
    ),
  );
}

/** @param {Delivery} delivery */
function line({ type, createdAt, isDelivered, attempts, problem, nextAttemptAt }) {
  const failure = `${problem} (${counted(attempts, "attempt")}${nextAttemptAt ? `, the next at ${moment(nextAttemptAt)}` : ""})`;
  const outcome = problem ? failure : isDelivered ? "delivered" : "on its way";
  return h("li", `${TOPICS[type] ?? "Test"}, ${moment(createdAt)}. ${asSentence(outcome)}`);
}

/** @param {() => Promise<void>} refresh */
const askForWebhook = (refresh) =>
  openForm(
    "Add a webhook",
    "Add it",
    [
      textField("Address", {
        name: "url",
        type: "url",
        required: true,
        autofocus: true,
        placeholder: "https://",
      }),
      h(
        "fieldset.field",
        h("legend", "It hears of"),
        Object.entries(TOPICS).map(([topic, words]) =>
          checkbox(words, topic, topic === "YOUR_TURN"),
        ),
      ),
    ],
    async ({ url, ...chosen }) => {
      const { secret } = await command(
        "createWebhook",
        { url, topics: Object.keys(chosen) },
        "secret",
      );
      showKey("Its secret", secret, "Your program checks each delivery with it.");
      await refresh();
    },
  );
