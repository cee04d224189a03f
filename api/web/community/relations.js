/** Blocking and reporting other players. */

import { mutate, query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { redraw } from "../lib/redraw.js";
import { PLAYER } from "../match/fields.js";
import { openDialog, openForm } from "../shell/dialog.js";
import { checkbox, textField } from "../shell/forms.js";
import { attempt, notify } from "../shell/notices.js";
import { moreButton, playerLink } from "../shell/parts.js";

const BLOCKED = `query($after: String) {
  account { blockedPlayers(after: $after) { nodes { ${PLAYER} isBlocked } ${PAGE_INFO} } }
}`;

/** @param {Player & {isBlocked: boolean}} player */
export function blockButton(player) {
  const toggle = attempt(async () => {
    await mutate(player.isBlocked ? "unblockPlayer" : "blockPlayer", { playerId: player.id });
    player.isBlocked = !player.isBlocked;
    if (player.isBlocked) notify("You will not meet in quick matches, at your tables or in chat.");
    redraw();
  });
  return h("button.button.small", { onclick: toggle }, player.isBlocked ? "Unblock" : "Block");
}

export async function showBlocked() {
  /** @type {Pages<Player & {isBlocked: boolean}>} */
  const blocked = new Pages(
    async (after) => (await query(BLOCKED, { after })).account.blockedPlayers,
  );
  await blocked.more();
  openDialog("Blocked players", () =>
    h(
      "div.form",
      blocked.nodes.length
        ? h(
            "ul.entries",
            blocked.nodes.map((player) => h("li.spread", playerLink(player), blockButton(player))),
          )
        : h("p.aside", "You have blocked nobody. To block a player, open their page."),
      moreButton(blocked),
    ),
  );
}

/**
 * Asks what is wrong, and tells the moderators.
 * @param {Player} player
 * @param {{message?: Message, blocked?: () => void}} details
 */
export const askForReport = (player, { message, blocked }) =>
  openForm(
    `Report ${player.name}`,
    "Send the report",
    [
      message && h("blockquote", h("bdi", message.text)),
      textField(
        "What is wrong?",
        { name: "reason", required: true, maxlength: 500, autofocus: true, autocomplete: "off" },
        message ? "Moderators also see the messages before this one." : "Only moderators see it.",
      ),
      checkbox("Also block this player", "block"),
    ],
    async ({ reason, block }) => {
      if (message) await mutate("reportMessage", { messageId: message.id, reason });
      else await mutate("reportPlayer", { playerId: player.id, reason });
      if (block) await mutate("blockPlayer", { playerId: player.id }).then(blocked);
      notify("The moderators have your report.");
    },
  );
