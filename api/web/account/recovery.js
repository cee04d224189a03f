/** Recovery codes, and telling the owner which ways into their account have ended. */

import { mutate } from "../client/http.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { closeDialog, openDialog, openForm } from "../shell/dialog.js";
import { passwordField } from "../shell/forms.js";
import { attempt } from "../shell/notices.js";
import { copyField, showSecret } from "../shell/share.js";

/** @typedef {{tokens: number, webhooks: number, grants: number, hadRecoveryCode: boolean}} Ended */

export const ENDED = "ended { tokens webhooks grants hadRecoveryCode }";

/** @param {{hasPassword: boolean, hasRecoveryCode: boolean}} account */
export const askForRecoveryCode = ({ hasPassword, hasRecoveryCode }) =>
  openForm(
    "Recovery code",
    "Make a code",
    [
      h(
        "p",
        "A code gets your name back, once, if you lose your password or this browser.",
        hasRecoveryCode && " A new code replaces the one that you have.",
      ),
      hasPassword && passwordField("Current password", "password", "current-password"),
    ],
    makeCode,
  );

/** @param {{password?: string}} input */
async function makeCode(input) {
  const { code } = await mutate("createRecoveryCode", input, "code");
  showSecret("Write this down", codeField(code));
}

/** @param {string} code */
export const codeField = (code) => [
  copyField("Your recovery code", code),
  h("p.aside", "It is shown only now. Anyone who has it can take your name."),
];

/** @param {Ended | null} ended */
export const isNothing = (ended) => ended !== null && !Object.values(ended).some(Boolean);

/** @param {Ended | null} ended Null if the first answer was lost. */
export function whatEnded(ended) {
  if (!ended) return h("p", "Any other log-in, token, webhook and recovery code has ended.");
  if (isNothing(ended)) return h("p", "There was no other way into your account.");
  const { tokens, webhooks, grants, hadRecoveryCode } = ended;
  const items = [
    tokens > 0 && counted(tokens, "log-in or token", "log-ins and tokens"),
    webhooks > 0 && counted(webhooks, "webhook"),
    grants > 0 && `${counted(grants, "app")} that had yet to sign in`,
    hadRecoveryCode && "your recovery code",
  ].filter(Boolean);
  return [
    h("p", "These ways into your account have ended:"),
    h(
      "ul.bullets",
      items.map((item) => h("li", item)),
    ),
  ];
}

/** @type {(title: string, ended: Ended | null, password: string) => void} After a new password. */
export function offerNewCode(title, ended, password) {
  const make = attempt(() => makeCode({ password }));
  openDialog(title, () =>
    h(
      "div.form",
      whatEnded(ended),
      h(
        "div.buttons",
        h("button.button.primary", { onclick: make }, "Make a new recovery code"),
        h("button.button", { onclick: closeDialog }, "Not now"),
      ),
    ),
  );
}
