/** The account's tokens: those that apps hold, and the player's own. */

import { askToLogOutEverywhere } from "../account/leaving.js";
import { mutate, query, Refused } from "../client/http.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { day } from "../lib/words.js";
import { openForm } from "../shell/dialog.js";
import { segments, textField } from "../shell/forms.js";
import { attempt } from "../shell/notices.js";
import { listSheet, showKey } from "./parts.js";

/** @typedef {{id: string, name: string, app: string | null, scope: string, createdAt: string, expiresAt: string | null, isCurrent: boolean}} Token */

const TOKENS = `query($after: String) {
  account {
    tokens(first: 100, after: $after) { nodes { id name app scope createdAt expiresAt isCurrent } ${PAGE_INFO} }
  }
}`;
/** @type {Record<string, string>} */
const SCOPES = { READ_ONLY: "Read", PLAY: "Play", FULL: "Everything" };
const DAY = 86_400_000;

/** @param {AbortSignal} [signal] */
export async function loadTokens(signal) {
  /** @type {Pages<Token>} */
  const tokens = new Pages(async (after) => {
    const { account } = await query(TOKENS, { after }, signal);
    if (!account) throw new Error("you are no longer logged in");
    return account.tokens;
  });
  return (await tokens.all()).toReversed();
}

/** @param {{id: string}[]} tokens One that is dead already stops nothing. */
export async function revokeTokens(tokens) {
  for (const { id } of tokens) {
    await mutate("revokeToken", { tokenId: id }).catch((error) => {
      if (!(error instanceof Refused && error.reason === "no-such-token")) throw error;
    });
  }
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
      [
        h("button.button", { onclick: () => askForToken(refresh) }, "Make a token"),
        h("button.button", { onclick: attempt(logOutEverywhere) }, "Log out everywhere"),
      ],
    ),
  ];
}

/** @type {(held: Token[], refresh: () => Promise<void>) => View} One token, or all of an app's, newest first. */
function entry(held, refresh) {
  const { id, name, app, createdAt, expiresAt, isCurrent } = held[0];
  const { scope } = held.find((token) => token.scope === "PLAY") ?? held[0];
  const facts = [SCOPES[scope], `since ${day(createdAt)}`, expiresAt && `until ${day(expiresAt)}`];
  const revoke = () =>
    openForm(
      "Revoke it?",
      "Revoke",
      [h("p", h("bdi", name), " can then no longer act for you.")],
      async () => {
        // An app may have got further tokens since the list was loaded.
        const all = app ? (await loadTokens()).filter((token) => token.app === app) : held;
        await revokeTokens(all);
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

const logOutEverywhere = async () =>
  void askToLogOutEverywhere((await query("{ account { hasPassword } }")).account);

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
      showKey("Your token", token, "Anyone who has it can act for you.");
      await refresh();
    },
  );
