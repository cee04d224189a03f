/** Taking a name, logging in and out, and setting a password. */

import { mutate, query } from "../client/http.js";
import { credentials, me, setLogin } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { PLAYER } from "../match/fields.js";
import { closeDialog, openDialog } from "./dialog.js";
import { createForm, textField } from "./forms.js";
import { attempt, notify } from "./notices.js";

const TRAITS = ["Nimble", "Curious", "Sleepy", "Bold", "Misty", "Lucky", "Quiet", "Merry"];
const FAMILIARS = ["Newt", "Owl", "Toad", "Raven", "Moth", "Hare", "Fox", "Badger"];

/** @param {string[]} words */
const anyOf = (words) => words[Math.floor(Math.random() * words.length)];

/** Forgets a token that the server no longer knows. */
export async function checkLogin() {
  const { authorization } = credentials();
  if (!authorization) return;
  const { me: player } = await query("{ me { id } }");
  if (!player && authorization === credentials().authorization) setLogin(null);
}

/**
 * A click handler for what only a player can do. It asks for a name first, if there is none.
 * @param {() => Promise<unknown>} action
 */
export const asPlayer = (action) => async (/** @type {Event} */ event) => {
  if (!me()) await askForPlayer("register");
  if (me()) await attempt(action)(event);
};

/** @param {"register" | "logIn"} way */
export function askForPlayer(way) {
  const suggestion = `${anyOf(TRAITS)} ${anyOf(FAMILIARS)} ${100 + Math.floor(Math.random() * 900)}`;
  const enter = (/** @type {string} */ mutation) =>
    createForm(async (input) => {
      const { token, player } = await mutate(mutation, input, `token player { ${PLAYER} }`);
      setLogin({ token, player });
      closeDialog();
    });
  const [register, logIn] = [enter("register"), enter("logIn")];
  const name = { name: "name", required: true, autofocus: true, autocomplete: "username" };
  const selectAll = (/** @type {any} */ { target }) => target.select();
  const change = () => {
    way = way === "logIn" ? "register" : "logIn";
    redraw();
  };
  return openDialog(
    () => (way === "logIn" ? "Welcome back" : "Your name, apprentice?"),
    () =>
      h(
        "div.form",
        way === "logIn"
          ? logIn(
              "Log in",
              textField("Name", name),
              password("Password", "password", "current-password"),
            )
          : register(
              "Continue",
              textField(
                "Name",
                { ...name, value: suggestion, onfocus: selectAll },
                "No password is needed: this browser remembers you.",
              ),
            ),
        h(
          "button.link",
          { onclick: change },
          way === "logIn" ? "I am new here" : "I already have a name and a password",
        ),
      ),
  );
}

/** @type {(label: string, name: string, autocomplete: string) => View} */
const password = (label, name, autocomplete) =>
  textField(label, { type: "password", name, autocomplete, required: true });

export const showAccount = attempt(async () => {
  const { account } = await query("{ account { hasPassword } }");
  const player = me();
  if (!account || !player) return setLogin(null);
  let warned = account.hasPassword;
  const form = createForm(async (input) => {
    await mutate("setPassword", input);
    closeDialog();
    notify("Your password is saved.");
  });
  const logOut = attempt(async () => {
    if (warned) {
      await mutate("logOut", {});
      setLogin(null);
      closeDialog();
    }
    warned = true;
    redraw();
  });
  openDialog(player.name, () =>
    h(
      "div.form",
      h(
        "a.button",
        { href: `#/players/${player.id}`, onclick: closeDialog },
        "My statistics and matches",
      ),
      account.hasPassword
        ? form(
            "Change password",
            password("Current password", "currentPassword", "current-password"),
            password("New password", "newPassword", "new-password"),
          )
        : form(
            "Set password",
            h(
              "p.aside",
              "Only this browser holds the key to your name. With a password you can log in anywhere.",
            ),
            password("New password", "newPassword", "new-password"),
          ),
      warned &&
        !account.hasPassword &&
        h(
          "p.complaint",
          { role: "alert" },
          "Without a password you cannot come back to this name.",
        ),
      h(
        "button.button.quiet",
        { onclick: logOut },
        warned && !account.hasPassword ? "Log out for good" : "Log out",
      ),
    ),
  );
});
