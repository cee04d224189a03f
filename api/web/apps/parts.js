/** What the lists of apps, tokens and webhooks share. */

import { h } from "../lib/dom.js";
import { copyField, showSecret } from "../shell/share.js";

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
export const showKey = (label, secret, note) =>
  showSecret("Copy this now", [
    copyField(label, secret),
    h("p.aside", `It is shown only now. ${note}`),
  ]);
