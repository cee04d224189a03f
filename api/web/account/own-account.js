/** The player's own account: its name and its password. */

import { revokeTokens } from "../apps/tokens.js";
import { mutate, query, randomText } from "../client/http.js";
import { amendLogin, credentials, loseLogin } from "../client/session.js";
import { showBlocked } from "../community/relations.js";
import { h } from "../lib/dom.js";
import { PLAYER } from "../match/fields.js";
import { closeDialog, openDialog, openForm } from "../shell/dialog.js";
import { createForm, passwordField, textField } from "../shell/forms.js";
import { attempt, notify } from "../shell/notices.js";
import { askToDelete, askToLogOut, askToLogOutEverywhere } from "./leaving.js";
import { askForRecoveryCode, ENDED, isNothing, offerNewCode } from "./recovery.js";

/** @typedef {{hasPassword: boolean, hasRecoveryCode: boolean, isModerator: boolean, wasRenamed: boolean, player: Player}} Account */

export const showAccount = attempt(async () => {
  const sender = credentials();
  /** @type {{account: Account | null}} */
  const { account } = await query(
    `{ account { hasPassword hasRecoveryCode isModerator wasRenamed player { ${PLAYER} } } }`,
  );
  if (!account) return loseLogin(sender);
  const { player, isModerator, wasRenamed } = account;
  amendLogin({ player, isModerator, wasRenamed });
  const password = passwordForm(account);
  const link = (/** @type {string} */ path, /** @type {string} */ words) =>
    h("a.button", { href: `#/${path}`, onclick: closeDialog }, words);
  openDialog(player.name, () =>
    h(
      "div.form",
      link(`players/${player.id}`, "My statistics and matches"),
      link("apps", "Apps and tokens"),
      isModerator && link("moderation", "Moderation"),
      h(
        "div.tools",
        h("button.button", { onclick: () => askForName(player) }, "Change my name"),
        h("button.button", { onclick: () => askForRecoveryCode(account) }, "Recovery code"),
        h("button.button", { onclick: attempt(showBlocked) }, "Blocked players"),
        h("button.button", { onclick: () => askToDelete(account) }, "Delete my account"),
        h("button.button", { onclick: () => askToLogOutEverywhere(account) }, "Log out everywhere"),
      ),
      password(),
      h("button.button.quiet", { onclick: attempt(() => askToLogOut(account)) }, "Log out"),
    ),
  );
});

/** @param {Account} account */
function passwordForm({ hasPassword, player }) {
  const form = createForm(async (input) => {
    const { ended } = await mutate("setPassword", { ...input, requestSecret: randomText() }, ENDED);
    await replaceToken(player, input.newPassword);
    closeDialog();
    if (isNothing(ended)) notify("Your password is saved.");
    else offerNewCode("Your password is saved", ended, input.newPassword);
  });
  return () =>
    form(
      hasPassword ? "Change password" : "Set password",
      hasPassword
        ? passwordField("Current password", "currentPassword", "current-password")
        : h(
            "p.aside",
            "Only this browser holds the key to your name. With a password you can log in anywhere.",
          ),
      passwordField("New password", "newPassword", "new-password"),
    );
}

/** @type {(player: Player, password: string) => Promise<void>} It may have been copied. */
async function replaceToken({ name }, password) {
  const { account } = await query("{ account { tokens { nodes { id } } } }");
  const { token } = await mutate("logIn", { name, password }, "token");
  amendLogin({ token });
  await revokeTokens(account.tokens.nodes);
}

/** @param {Player} player */
const askForName = ({ name }) =>
  openForm(
    "Change your name",
    "Change it",
    [
      textField(
        "New name",
        { name: "name", value: name, required: true, autofocus: true },
        "You log in with it, and your old name is free for others.",
      ),
    ],
    async (input) => {
      const { player } = await mutate("updateAccount", input, `player { ${PLAYER} }`);
      amendLogin({ player, wasRenamed: false });
      notify("Your name is changed.");
    },
  );
