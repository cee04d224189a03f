/** Small views that several screens share. */

import { icon } from "../art/icons.js";
import { sigil } from "../art/sigil.js";
import { isMe } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { duration, titled } from "../lib/words.js";
import { attempt } from "./notices.js";

/** @type {(player: Player) => View} `bdi` keeps a right-to-left name from turning its line around. */
export const playerLink = ({ id, name }) =>
  h("a.player", { href: `#/players/${id}`, title: name }, h("bdi", name));

/** @type {(match: MatchSummary) => number | null} */
export function mySeatAt({ players }) {
  const seat = players.findIndex(isMe);
  return seat < 0 ? null : seat;
}

/** @param {OwnMatch} table Who has opened it. */
export const inviterOf = ({ organizer, players }) => organizer ?? players[0];

/** @param {OwnMatch} table Whether the player has opened it, and so can close it. */
export const isMine = (table) => isMe(inviterOf(table));

/** @param {Pick<MatchSummary, "length" | "rules" | "rated" | "turnSeconds">} match */
export const terms = ({ length, rules, rated, turnSeconds }) =>
  [
    `${titled(length)} game`,
    `${rules.toLowerCase()} rules`,
    `${duration(turnSeconds)} a turn`,
    rated ? "rated" : "unrated",
  ]
    .map((term) => term.replaceAll(" ", "\u00a0"))
    .join("\u00a0· ");

/** @type {(heading: string, text: string, action?: Child) => View} */
export const emptyState = (heading, text, action) =>
  h("div.page.empty-state", sigil("B4"), h("h1", heading), h("p", text), action);

/** @type {(name: Parameters<typeof icon>[0], label: string, onclick: (event: Event) => unknown, props?: Props) => View} */
export const iconButton = (name, label, onclick, props = {}) =>
  h(
    "button.button.icon-only",
    { "aria-label": label, title: label, onclick, ...props },
    icon(name),
  );

/** @type {(label: string, value: Child, note?: Child) => View} Goes in a `dl.figures`. */
export const figure = (label, value, note) =>
  h("div", h("dt", label), h("dd", h("b", value ?? "–"), note && h("small", note)));

/** @type {(label: string, headings: Child[], rows: Child) => View} It scrolls sideways if it must. */
export const dataTable = (label, headings, rows) =>
  h(
    "div.data",
    { tabindex: 0, role: "group", "aria-label": label },
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          headings.map((heading) => h("th", { scope: "col" }, heading)),
        ),
      ),
      h("tbody", rows),
    ),
  );

/** @param {import("../lib/pages.js").Pages<unknown>} pages */
export const moreButton = (pages) =>
  pages.hasMore &&
  h("button.button.more", { onclick: attempt(() => pages.more().then(redraw)) }, "Show more");

/** @type {(share: number, label: Child) => View} A figure with a bar behind it. */
export const meter = (share, label) => h("span.meter", { style: { "--share": share } }, label);
