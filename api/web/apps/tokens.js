/** The account's tokens: those that apps hold, and the player's own. */

import { mutate, query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { day } from "../lib/words.js";
import { openForm } from "../shell/dialog.js";
import { segments, textField } from "../shell/forms.js";
import { listSheet, showSecret } from "./parts.js";

/** @typedef {{id: string, name: string, app: string | null, scope: string, createdAt: string, expiresAt: string | null, isCurrent: boolean}} Token */

const TOKENS = `query($after: String) {
  account {
    tokens(first: 100, after: $after) { nodes { id name app scope createdAt expiresAt isCurrent } ${PAGE_INFO} }
  }
}`;
/** @type {Record<string, string>} */
const SCOPES = { READ_ONLY: "Read", PLAY: "Play", FULL: "Everything" };
const DAY = 86_400_000;

/** @param {AbortSignal} signal */
export async function loadTokens(signal) {
  /** @type {Pages<Token>} */
  const tokens = new Pages(async (after) => {
    const { account } = await query(TOKENS, { after }, signal);
    if (!account) throw new Error("you are no longer logged in");
    return account.tokens;
  });
  return (await tokens.all()).toReversed();
}

/** @type {(tokens: Token[], refresh: () => Promise<void>) => View[]} */
export function tokenSheets(tokens, refresh) {
  const byApp = Map.groupBy(
    tokens.filter(({ app }) => app),
    ({ app }) => app,
  );
  return [
    listSheet(
      "Apps",
      [...byApp.values()].map((held) => entry(held, refresh)),
      "No app is signed in as you.",
      h("a.button", { href: "#/device" }, "Connect a device"),
    ),
    listSheet(
      "Tokens",
      tokens.filter(({ app }) => !app).map((token) => entry([token], refresh)),
      "",
      h("button.button", { onclick: () => askForToken(refresh) }, "Make a token"),
    ),
  ];
}

/** @type {(held: Token[], refresh: () => Promise<void>) => View} One token, or all of an app's, newest first. */
function entry(held, refresh) {
  const { id, name, createdAt, expiresAt, isCurrent } = held[0];
  const { scope } = held.find((token) => token.scope === "PLAY") ?? held[0];
  const facts = [SCOPES[scope], `since ${day(createdAt)}`, expiresAt && `until ${day(expiresAt)}`];
  const revoke = () =>
    openForm(
      "Revoke it?",
      "Revoke",
      [h("p", h("bdi", name), " can then no longer act for you.")],
      async () => {
        for (const token of held) await mutate("revokeToken", { tokenId: token.id });
        await refresh();
      },
    );
  return h(
    "li.spread",
    { key: id },
    h("div", h("b", h("bdi", name)), h("p.aside", facts.filter(Boolean).join(" · "))),
    isCurrent
      ? h("span.tag", "this browser")
      : h("button.button.small", { onclick: revoke, "aria-label": `Revoke ${name}` }, "Revoke"),
  );
}

/** @param {() => Promise<void>} refresh */
const askForToken = (refresh) =>
  openForm(
    "Make a token",
    "Make it",
    [
      textField("What is it for?", {
        name: "name",
        required: true,
        autofocus: true,
        autocomplete: "off",
      }),
      segments("It may", "scope", Object.entries(SCOPES), "PLAY"),
      segments(
        "It lasts",
        "days",
        [
          [1, "A day"],
          [30, "30 days"],
          ["", "Until revoked"],
        ],
        "",
      ),
    ],
    async ({ name, scope, days }) => {
      const expiresAt = days ? new Date(Date.now() + Number(days) * DAY) : null;
      const { token } = await mutate("createToken", { name, scope, expiresAt }, "token");
      showSecret("Your token", token, "Anyone who has it can act for you.");
      await refresh();
    },
  );
