/** Taking a name, logging in, and getting an account back. */

import { fetchGraphQL, mutate, query, randomText } from "../client/http.js";
import { server } from "../client/server.js";
import { amendLogin, credentials, loseLogin, me, setLogin } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { recall, remember } from "../lib/storage.js";
import { PLAYER } from "../match/fields.js";
import { closeDialog, openDialog } from "../shell/dialog.js";
import { createForm, passwordField, textField } from "../shell/forms.js";
import { attempt } from "../shell/notices.js";
import { ENDED, offerNewCode } from "./recovery.js";

const TRAITS = ["Nimble", "Curious", "Sleepy", "Bold", "Misty", "Lucky", "Quiet", "Merry"];
const FAMILIARS = ["Newt", "Owl", "Toad", "Raven", "Moth", "Hare", "Fox", "Badger"];
const TITLES = {
  register: "Your name, apprentice?",
  logIn: "Welcome back",
  recoverAccount: "Get your name back",
};

/** @typedef {keyof typeof TITLES} Way */

/** @param {string[]} words */
const anyOf = (words) => words[Math.floor(Math.random() * words.length)];

/** Learns of a new name or appointment, and forgets a token that the server no longer knows. */
export async function checkLogin() {
  const sender = credentials();
  if (!me()) return tryRefusedLogin();
  const { account } = await query(`{ account { isModerator wasRenamed player { ${PLAYER} } } }`);
  if (sender.authorization !== credentials().authorization) return;
  if (account) amendLogin(account);
  else loseLogin(sender);
}

async function tryRefusedLogin() {
  const refused = recall(
    "refused-login",
    /** @type {import("../client/session.js").Login | null} */ (null),
  );
  if (!refused) return;
  const sender = { authorization: `Bearer ${refused.token}` };
  const answer = await fetchGraphQL(
    { query: "{ me { id } }" },
    "application/json",
    AbortSignal.timeout(3000),
    sender,
  )
    .then((response) => response.json())
    .catch(() => null);
  if (!answer?.data?.me || me()) return;
  remember("refused-login", null);
  setLogin(refused);
}

/**
 * A click handler for what only a player can do. It asks for a name first, if there is none.
 * @param {() => Promise<unknown>} action
 */
export const asPlayer = (action) => async (/** @type {Event} */ event) => {
  if (!me()) await askForPlayer("register");
  if (me()) await attempt(action)(event);
};

/** For a visitor who is not logged in. */
export const logInButton = () =>
  !me() && h("button.button.primary", { onclick: () => askForPlayer("logIn") }, "Log in to answer");

/** @type {(way: Way, inviteCode?: string) => Promise<void>} */
export function askForPlayer(way, inviteCode = "") {
  const suggestion = `${anyOf(TRAITS)} ${anyOf(FAMILIARS)} ${100 + Math.floor(Math.random() * 900)}`;
  const [register, logIn, recover] = Object.keys(TITLES).map(signInForm);
  const name = { name: "name", required: true, autofocus: true, autocomplete: "username" };
  const selectAll = (/** @type {any} */ { target }) => target.select();
  const link = (/** @type {Way} */ other, /** @type {string} */ words) => {
    const change = () => {
      way = other;
      redraw();
    };
    return h("button.link", { onclick: change }, words);
  };
  const views = {
    register: () => [
      register(
        "Continue",
        textField(
          "Name",
          { ...name, value: suggestion, onfocus: selectAll },
          "No password is needed: this browser remembers you.",
        ),
        server.registration === "INVITE" &&
          textField(
            "Invitation code",
            { name: "inviteCode", value: inviteCode, required: true, autocomplete: "off" },
            inviteCode ? "" : "The whole link works too. A moderator can give you one.",
          ),
      ),
      link("logIn", "I already have a name and a password"),
    ],
    logIn: () => [
      logIn(
        "Log in",
        textField("Name", name),
        passwordField("Password", "password", "current-password"),
      ),
      link("register", "I am new here"),
      link("recoverAccount", "I have lost my way in"),
    ],
    recoverAccount: () => [
      recover(
        "Recover",
        textField("Name", name),
        textField(
          "Recovery code",
          { name: "code", required: true, autocomplete: "off", spellcheck: "false" },
          "If you made none, ask whoever runs this server for one.",
        ),
        passwordField("New password", "newPassword", "new-password"),
      ),
      link("logIn", "Back to logging in"),
    ],
  };
  return openDialog(
    () => TITLES[way],
    () => h("div.form", views[way]()),
  );
}

/** @param {string} mutation */
const signInForm = (mutation) =>
  createForm(async (values) => {
    const input = mutation === "logIn" ? values : { ...values, requestSecret: randomText() };
    const selection = `token player { ${PLAYER} } ${ENDED}`;
    const { token, player, ended } = await mutate(mutation, input, selection);
    setLogin({ token, player });
    closeDialog();
    if (mutation === "recoverAccount")
      offerNewCode("Your name is yours again", ended, values.newPassword);
    if (mutation !== "register") await checkLogin();
  });
