/** "My matches", at the top of the home screen. */

import { unreadTag } from "../community/unread.js";
import { h } from "../lib/dom.js";
import { until } from "../lib/words.js";
import { matchList, result } from "../lobby/match-list.js";
import { clock } from "../match/clock.js";
import { inviterOf, mySeatAt } from "../shell/parts.js";
import { leaveButton, offerButtons } from "./buttons.js";
import { myDeparture, myMatches, stageOf } from "./my-matches.js";
import { notificationOffer } from "./notifications.js";
import { isSearching } from "./quick-match.js";
import { myWithdrawals, withdrawalNote } from "./withdrawals.js";

/** @type {Record<string, string>} */
const CANCELLED = {
  HOST: "Closed before its start",
  EXPIRED: "Closed: it stood idle",
  OPERATOR: "Cancelled by a moderator",
};

export function myMatchList() {
  const matches = myMatches();
  return (
    matches.length + myWithdrawals().length > 0 &&
    h(
      "section.panel.sheet",
      { key: "mine", "aria-label": "My matches" },
      h("header.page-head", h("h2", "My matches"), notificationOffer()),
      myWithdrawals().map(withdrawalNote),
      matchList(matches, "", (match) => [
        unreadTag(match),
        ending(/** @type {OwnMatch} */ (match)),
      ]),
    )
  );
}

/** @param {OwnMatch} match */
function ending(match) {
  const { id, players, maxPlayers, closesAt, cancelReason, declinedBy } = match;
  const href = `#/matches/${id}`;
  switch (stageOf(match)) {
    case "on turn":
      return [clock(match), h("a.button.small.primary", { href }, "Your turn")];
    case "playing":
      return [clock(match), h("a.button.small", { href }, "Their turn")];
    case "offered":
      return [
        h(
          "span.result",
          h("b", "From ", h("bdi", inviterOf(match).name)),
          h("small", until(closesAt)),
        ),
        h("div.buttons", offerButtons(match)),
      ];
    case "seated":
    case "arranged":
      return [
        h(
          "span.result",
          h(
            "b",
            isSearching(match)
              ? "Looking for an opponent…"
              : `${players.length} of ${maxPlayers} seated`,
          ),
          !isSearching(match) && h("small", `open ${until(closesAt)}`),
        ),
        leaveButton(match),
      ];
    case "left":
      return h(
        "span.tag",
        myDeparture(match) === "TIMED_OUT" ? "You ran out of time" : "You have left",
      );
    default:
      if (declinedBy) return h("span.tag", "Declined by ", h("bdi", declinedBy.name));
      return cancelReason
        ? h("span.tag", CANCELLED[cancelReason] ?? "Cancelled")
        : result(match, mySeatAt(match));
  }
}
