/** Logging out, and deleting the account. What cannot be undone is confirmed first. */

import { command, mutate, query, Refused } from "../client/http.js";
import { me, setLogin } from "../client/session.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { myMatches, stageOf } from "../mine/my-matches.js";
import { stopSearching } from "../mine/quick-match.js";
import { closeDialog, openDialog, openForm } from "../shell/dialog.js";
import { passwordField, textField } from "../shell/forms.js";
import { attempt, notify } from "../shell/notices.js";
import { go } from "../shell/router.js";
import { askForRecoveryCode, codeField, ENDED, whatEnded } from "./recovery.js";
import { askForPlayer } from "./signing-in.js";

/** @typedef {import("./own-account.js").Account} Account */
/** @typedef {import("./recovery.js").Ended} Ended */

/** @param {Account} account */
export async function askToLogOut({ hasPassword, hasRecoveryCode }) {
  const plainly = async () => logOut([await stopSearching()]);
  if (hasPassword) return plainly();
  if (hasRecoveryCode) return askForTheCode(plainly);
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

/** @param {() => Promise<void>} logOut */
function askForTheCode(logOut) {
  const makeCode = () => askForRecoveryCode({ hasPassword: false, hasRecoveryCode: true });
  openDialog("Do you have your recovery code?", () =>
    h(
      "div.form",
      h("p.complaint", "You have no password, so only that code gets you back to this name."),
      h(
        "div.buttons",
        h("button.button.primary", { onclick: closeDialog, autofocus: true }, "Stay"),
        h("button.button", { onclick: makeCode }, "Make a new code"),
        h("button.button", { onclick: attempt(logOut) }, "I have it: log out"),
      ),
    ),
  );
}

/** @param {{hasPassword: boolean}} account */
export const askToLogOutEverywhere = ({ hasPassword }) =>
  openForm(
    "Log out everywhere?",
    "Log out everywhere",
    [
      h("p", "Every log-in, token, app and webhook ends, and so does your recovery code."),
      hasPassword &&
        h(
          "p.complaint",
          "Only your password gets you back in. If you did not set it yourself, stay, and ask whoever runs this server for a recovery code.",
        ),
    ],
    async () => {
      await leave([await stopSearching()]);
      const selection = `${ENDED} recoveryCode`;
      const { ended, recoveryCode } = await mutate("logOut", { everywhere: true }, selection);
      if (recoveryCode) showOnlyWayIn(ended, recoveryCode);
      else showLoggedOut(ended);
    },
  );

/** @type {(ended: Ended, code: string) => void} A guest stays logged in until they have the code. */
function showOnlyWayIn(ended, code) {
  const finish = attempt(() => logOut([]).then(closeDialog));
  openDialog(
    "Write this down",
    () =>
      h(
        "div.form",
        whatEnded(ended),
        h("p", "You have no password, so once you log out here, only this code gets you back in."),
        codeField(code),
        h(
          "div.buttons",
          h("button.button.primary", { onclick: finish }, "I have kept it: log out"),
          h("button.button", { onclick: closeDialog }, "Stay logged in here"),
        ),
      ),
    { isFirm: true },
  );
}

/** @param {Ended} ended */
function showLoggedOut(ended) {
  setLogin(null);
  const makeCode = async () => {
    await askForPlayer("logIn");
    if (me()) askForRecoveryCode({ hasPassword: true, hasRecoveryCode: false });
  };
  openDialog("You are logged out everywhere", () =>
    h(
      "div.form",
      whatEnded(ended),
      h("p", "Your password still works. If someone else may know it, log in and change it."),
      h(
        "div.buttons",
        h("button.button.primary", { onclick: makeCode }, "Log in and make a new recovery code"),
        h("button.button", { onclick: closeDialog }, "Not now"),
      ),
    ),
  );
}

/** @type {(tables: (string | undefined)[], options?: {resign?: boolean}) => Promise<void>} */
async function logOut(tables, options) {
  await leave(tables, options);
  await mutate("logOut", {});
  setLogin(null);
}

/** @type {typeof logOut} */
async function leave(tables, { resign = false } = {}) {
  const succeeds = (/** @type {string} */ name, /** @type {unknown} */ matchId) =>
    command(name, { matchId }).catch((error) =>
      error instanceof Refused ? null : Promise.reject(error),
    );
  for (const matchId of tables.filter(Boolean)) {
    if (!(await succeeds("leaveMatch", matchId)) && resign) await succeeds("resign", matchId);
  }
}

/** @param {Account} account */
export const askToDelete = ({ hasPassword, player }) =>
  openForm(
    "Delete your account?",
    "Delete it for good",
    () => [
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
