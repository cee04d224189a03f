/** What the lists of apps, tokens and webhooks share. */

import { h } from "../lib/dom.js";
import { closeDialog, openDialog } from "../shell/dialog.js";
import { linkField } from "../shell/share.js";

/** @type {(title: string, entries: View[], ifNone: string, action?: Child) => View} */
export const listSheet = (title, entries, ifNone, action) =>
  h(
    "section.panel.sheet",
    { "aria-label": title },
    h("h2", title),
    entries.length ? h("ul.entries", entries) : h("p.aside", ifNone),
    action && h("div.buttons", action),
  );

/** @type {(label: string, secret: string, note: string) => void} */
export function showSecret(label, secret, note) {
  openDialog("Copy this now", () =>
    h(
      "div.form",
      linkField(label, secret),
      h("p.aside", `It is shown only now. ${note}`),
      h("button.button.primary", { onclick: closeDialog }, "I have kept it"),
    ),
  );
}
