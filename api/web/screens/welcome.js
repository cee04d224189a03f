/** What a newcomer with an invitation sees, and a stranger at a server for members only. */

import { askForPlayer } from "../account/signing-in.js";
import { server } from "../client/server.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { emptyState } from "../shell/parts.js";
import { go } from "../shell/router.js";

/** @type {(screen: OpenScreen) => OpenScreen} The screen, for those whom the server lets see it. */
export const forMembers = (screen) => async (visit) =>
  server.isMembersOnly && !me() ? welcome("This server is for its members.") : screen(visit);

/** @type {OpenScreen} An invitation's link. */
export async function joinScreen({ search }) {
  const code = search.get("code") ?? "";
  if (me()) go("", { replace: true });
  else askForPlayer("register", code);
  return welcome("You are invited to play ciúb here.", code);
}

/** @type {(words: string, code?: string) => Shown} */
const welcome = (words, code) => ({
  title: () => "Welcome",
  view: () =>
    emptyState(
      server.name,
      words,
      h(
        "div.actions",
        h(
          "button.button",
          { class: { primary: !code }, onclick: () => askForPlayer("logIn") },
          "I am a member",
        ),
        h(
          "button.button",
          { class: { primary: Boolean(code) }, onclick: () => askForPlayer("register", code) },
          code || server.registration === "OPEN" ? "Choose a name" : "I have an invitation",
        ),
      ),
    ),
});
