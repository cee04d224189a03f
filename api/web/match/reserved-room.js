/** An arranged table before its start: whose seats they are, and who has accepted. */

import { logInButton } from "../account/signing-in.js";
import { apprentice } from "../art/apprentice.js";
import { isMe, me } from "../client/session.js";
import { moderateButton } from "../community/acts.js";
import { h } from "../lib/dom.js";
import { listed, moment } from "../lib/words.js";
import { leaveButton, offerButtons } from "../mine/buttons.js";
import { stageOf } from "../mine/my-matches.js";
import { playerLink, terms } from "../shell/parts.js";

/** @type {(feed: Feed, organizer: Player, chat: Chat) => View} */
export function reservedRoom(feed, organizer, chat) {
  const { match } = feed;
  const awaited = match.reservedFor.filter(({ id }) => !match.players.some((p) => p.id === id));
  const stage = stageOf(match);
  const chair = (/** @type {Player} */ player, /** @type {number} */ seat) =>
    h(
      awaited.includes(player) ? "li.chair.free" : "li.chair.panel",
      apprentice(seat, player.isBot),
      playerLink(player),
      h("small", awaited.includes(player) ? "invited" : "accepted", isMe(player) && " · you"),
    );
  return h(
    "div.page.waiting-room",
    h("header", h("h1", h("bdi", `${organizer.name}’s invitation`)), h("p.aside", terms(match))),
    h("ul.chairs", { "aria-label": "Seats" }, match.reservedFor.map(chair)),
    h(
      "p.prompt",
      { role: "status" },
      stage === "offered"
        ? "A seat is reserved for you. The match starts when everyone has accepted."
        : [
            "Waiting for ",
            h("bdi", listed(awaited.map(({ name }) => name))),
            " to accept.",
            !me() && " If a seat is yours, log in.",
          ],
    ),
    h(
      "div.actions",
      stage === "offered" ? offerButtons(match) : stage && leaveButton(match),
      logInButton(),
      moderateButton(feed),
    ),
    match.closesAt && h("p.aside", `The invitation runs out on ${moment(match.closesAt)}.`),
    chat.panel(),
  );
}
