/** Logging out, and deleting the account. What cannot be undone is confirmed first. */

import { command, mutate, query, Refused } from "../client/http.js";
import { setLogin } from "../client/session.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { myMatches, stageOf } from "../mine/my-matches.js";
import { stopSearching } from "../mine/quick-match.js";
import { closeDialog, openDialog, openForm } from "../shell/dialog.js";
import { passwordField, textField } from "../shell/forms.js";
import { attempt, notify } from "../shell/notices.js";
import { go } from "../shell/router.js";

/** @typedef {import("./own-account.js").Account} Account */

/** @param {Account} account */
export async function askToLogOut({ hasPassword, hasRecoveryCode }) {
  if (hasPassword || hasRecoveryCode) return logOut([await stopSearching()]);
  const forGood = attempt(async () => {
    await stopSearching();
    const { myActiveMatches } = await query("{ myActiveMatches(first: 100) { nodes { id } } }");
    const ids = myActiveMatches.nodes.map((/** @type {OwnMatch} */ { id }) => id);
    await logOut(ids, { resign: true });
  });
  openDialog("Log out for good?", () =>
    h(
      "div.form",
      h("p.complaint", "Without a password you cannot come back to this name."),
      consequences(),
      h(
        "div.buttons",
        h("button.button.primary", { onclick: closeDialog, autofocus: true }, "Stay"),
        h("button.button", { onclick: forGood }, "Log out for good"),
      ),
    ),
  );
}

/** @type {(tables: (string | undefined)[], options?: {resign?: boolean}) => Promise<void>} */
async function logOut(tables, { resign = false } = {}) {
  const succeeds = (/** @type {string} */ name, /** @type {unknown} */ matchId) =>
    command(name, { matchId }).catch((error) =>
      error instanceof Refused ? null : Promise.reject(error),
    );
  for (const matchId of tables.filter(Boolean)) {
    if (!(await succeeds("leaveMatch", matchId)) && resign) await succeeds("resign", matchId);
  }
  await mutate("logOut", {});
  setLogin(null);
}

/** @param {Account} account */
export const askToDelete = ({ hasPassword, player }) =>
  openForm(
    "Delete your account?",
    "Delete it for good",
    [
      h(
        "p",
        "Your name, password, messages and titles are erased, and you leave the rankings. Your past matches stay, under “Deleted player”. This cannot be undone.",
      ),
      consequences(),
      hasPassword
        ? passwordField("Current password", "password", "current-password")
        : textField("Type “delete” to confirm", {
            name: "word",
            required: true,
            autocomplete: "off",
          }),
    ],
    async ({ password, word }) => {
      if (!hasPassword && word.trim().toLowerCase() !== "delete")
        throw new Error("that is not the word");
      await mutate("deleteAccount", { password });
      setLogin(null);
      go("");
      notify(["The account ", h("bdi", player.name), " is deleted."]);
    },
  );

function consequences() {
  const stages = myMatches().map(stageOf);
  const running = stages.filter((stage) => stage === "on turn" || stage === "playing").length;
  const tables = stages.filter((stage) => stage === "seated").length;
  return [
    running > 0 && h("p", `You resign ${counted(running, "match", "matches")}.`),
    tables > 0 && h("p", `You leave ${counted(tables, "table")}.`),
  ];
}
