/** The alerts about the player's own matches. Each function gives one, or none. */

import { isMe } from "../client/session.js";
import { h } from "../lib/dom.js";
import { counted, until } from "../lib/words.js";
import { clock, isUrgent } from "../match/clock.js";
import { dismissDialog } from "../shell/dialog.js";
import { inviterOf, isMine } from "../shell/parts.js";
import { currentPath } from "../shell/router.js";
import { leaveButton, offerButtons, opponentsOf } from "./buttons.js";
import { myDeparture, stageOf } from "./my-matches.js";
import { isSearching } from "./quick-match.js";
import { comeBackButton, myWithdrawals, withdrawalWords } from "./withdrawals.js";

const LONG_TURN_SECONDS = 3600;

/** @type {(match: OwnMatch, ...words: Child[]) => View} */
const linked = ({ id }, ...words) => h("a.alert-words", { href: `#/matches/${id}` }, words);

/** @param {OwnMatch} match */
const goThere = ({ id }) =>
  h("a.button.small", { href: `#/matches/${id}`, onclick: dismissDialog }, "Go there");

/** @param {OwnMatch} match One that was dismissed comes back when the time runs low. */
export const turnKey = (match) => `turn ${match.id} ${match.board?.turn} ${isUrgent(match)}`;

/** @type {(turns: OwnMatch[]) => Alert[]} One for all of them, with the most pressing. */
export function turnAlert(turns) {
  const [match, ...others] = turns;
  if (!match) return [];
  const more =
    others.length > 0 && `, and in ${counted(others.length, "more match", "more matches")}`;
  const words = h("span.alert-words", "Your turn against ", h("bdi", opponentsOf(match)), more);
  return [{ keys: turns.map(turnKey), content: [words, clock(match), goThere(match)] }];
}

/** @type {(match: OwnMatch) => Alert[]} */
export function offerAlert(match) {
  if (stageOf(match) !== "offered") return [];
  const offer = match.rematchOf ? " offers a rematch" : " invites you to a match";
  const words = linked(match, h("bdi", inviterOf(match).name), offer, `, ${until(match.closesAt)}`);
  return [{ keys: [`offer ${match.id}`], content: [words, offerButtons(match)] }];
}

/** @type {(match: OwnMatch) => Alert[]} For a table whose clock may soon be running. */
export function seatAlert(match) {
  const canStartUnasked = match.autoStart || !isMe(match.players[0]);
  if (stageOf(match) !== "seated" || !canStartUnasked || match.turnSeconds >= LONG_TURN_SECONDS)
    return [];
  const words = isSearching(match)
    ? "Looking for an opponent…"
    : "Your table can start at any time";
  return [{ keys: [`seat ${match.id}`], content: [linked(match, words), leaveButton(match)] }];
}

/** @type {(match: OwnMatch) => Alert[]} What has happened to it. Seeing the match dismisses that. */
export function newsOf(match) {
  const { id, board, players, declinedBy, cancelReason, organizer, rematchOf } = match;
  /** @type {(kind: string, ...content: Child[]) => Alert[]} */
  const news = (kind, ...content) => [{ keys: [`${kind} ${id}`], content }];
  const opponents = h("bdi", opponentsOf(match));
  const offer = rematchOf ? "the rematch" : "the invitation";
  if (declinedBy && !isMe(declinedBy))
    return news("declined", linked(match, h("bdi", declinedBy.name), ` has declined ${offer}`));
  if (cancelReason === "EXPIRED" && (organizer || rematchOf) && isMine(match))
    return news("lapsed", linked(match, `Not everyone accepted ${offer} in time`));
  const isWithdrawn = myWithdrawals().some(({ standing }) => standing?.missedMatchId === id);
  if (myDeparture(match) === "TIMED_OUT" && !isWithdrawn)
    return news("out", linked(match, "You ran out of time against ", opponents));
  const stage = stageOf(match);
  if (!board || board.turn >= players.length || stage !== "playing") return [];
  return news(
    "begun",
    h("span.alert-words", "Your match against ", opponents, " has begun"),
    goThere(match),
  );
}

/** @type {(tournament: Withdrawal) => Alert[]} */
export function withdrawalAlert(tournament) {
  const missed = tournament.standing?.missedMatchId;
  const told = ["", `tournaments/${tournament.id}`, `matches/${missed}`];
  const content = [h("span.alert-words", withdrawalWords(tournament)), comeBackButton(tournament)];
  return told.includes(currentPath()) ? [] : [{ keys: [`missed ${missed}`], content }];
}
