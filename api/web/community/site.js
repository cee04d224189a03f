/** The moderators' tools for the whole server: its announcement, and invitations to register. */

import { icon } from "../art/icons.js";
import { mutate } from "../client/http.js";
import { server } from "../client/server.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO } from "../lib/pages.js";
import { counted, moment } from "../lib/words.js";
import { PLAYER } from "../match/fields.js";
import { openForm } from "../shell/dialog.js";
import { textField } from "../shell/forms.js";
import { attempt } from "../shell/notices.js";
import { moreButton, playerLink } from "../shell/parts.js";
import { linkTo } from "../shell/router.js";
import { copyField, showSecret } from "../shell/share.js";

export const INVITES = `query($after: String) {
  list: invites(after: $after) {
    nodes { id createdAt expiresAt uses usesLeft createdBy { ${PLAYER} } }
    ${PAGE_INFO}
  }
}`;

export function announcementSheet() {
  const value = server.announcement;
  const field = textField("One line", { name: "text", value, maxlength: 300, autofocus: true });
  const write = () =>
    openForm("Announce", "Show it to everyone", [field], (input) => mutate("announce", input));
  return h(
    "section.panel.sheet",
    { "aria-label": "The server’s announcement" },
    h("h2", "Announcement"),
    h("p.aside", "It stands above every screen until you take it down. Visitors see it too."),
    h(
      "div.buttons",
      h("button.button.small", { onclick: write }, value ? "Change it" : "Announce"),
      value &&
        h(
          "button.button.small",
          { onclick: attempt(() => mutate("announce", {})) },
          "Take it down",
        ),
    ),
  );
}

/** @type {(invites: import("../lib/pages.js").Pages<any>, refresh: () => unknown) => Child} */
export const invitesSheet = (invites, refresh) =>
  server.registration === "INVITE" &&
  h(
    "section.panel.sheet",
    { "aria-label": "Invitations" },
    h(
      "header.page-head",
      h("h2", "Invitations"),
      h("button.button.small", { onclick: () => invite(refresh) }, icon("plus"), "Invite"),
    ),
    invites.nodes.length
      ? h(
          "ul.entries",
          invites.nodes.map((each) => entry(each, refresh)),
        )
      : h("p.aside", "None is open."),
    moreButton(invites),
  );

/** @type {(invite: any, refresh: () => unknown) => View} */
function entry({ id, createdAt, expiresAt, uses, usesLeft, createdBy }, refresh) {
  const withdraw = attempt(() => mutate("withdrawInvite", { inviteId: id }).finally(refresh));
  return h(
    "li",
    { key: id },
    h("p", `${usesLeft} of ${counted(uses, "use")} left, until ${moment(expiresAt)}`),
    h("small", "By ", createdBy ? playerLink(createdBy) : "the operator", `, ${moment(createdAt)}`),
    h("div.buttons", h("button.button.small", { onclick: withdraw }, "Withdraw")),
  );
}

/** @param {() => unknown} refresh */
function invite(refresh) {
  const number = { type: "number", min: 1, required: true };
  const fields = [
    textField("How many people", { ...number, name: "uses", value: 1 }),
    textField("For how many days", { ...number, name: "days", value: 30 }),
  ];
  openForm("Invite newcomers", "Make the link", fields, async ({ uses, days }) => {
    const { code } = await mutate("createInvite", { uses: +uses, days: +days }, "code");
    const link = linkTo(`join?code=${code}`);
    refresh();
    showSecret("The invitation", [
      copyField("Its link", link),
      h("p", "Its code is ", h("b", code), ". Neither is shown again."),
    ]);
  });
}
