/** The buttons for moderators' acts. Each asks for a reason first. */

import { mutate } from "../client/http.js";
import { isModerator } from "../client/session.js";
import { h } from "../lib/dom.js";
import { openDialog, openForm } from "../shell/dialog.js";
import { checkbox, textField } from "../shell/forms.js";
import { attempt, notify } from "../shell/notices.js";
import { reopen } from "../shell/router.js";

/**
 * @typedef {object} Act
 * @property {string} verb
 * @property {string} effect
 * @property {string} mutation
 * @property {object} input
 * @property {Child} [field] Asked beside the reason.
 */

/** @type {(act: Act, done: () => unknown) => View} */
export function actButton({ verb, effect, mutation, input, field }, done) {
  const reason = textField("Reason", {
    name: "reason",
    maxlength: 500,
    autofocus: true,
    autocomplete: "off",
  });
  const ask = () =>
    openForm(verb, verb, [h("p", effect), reason, field], async ({ reason, name, voidMatches }) => {
      const details = { name: name || undefined, voidMatches: voidMatches ? true : undefined };
      await mutate(mutation, { ...input, ...details, reason });
      notify("Done.");
      await done();
    });
  return h("button.button.small", { onclick: ask }, verb);
}

/** @type {(player: Player & {isBanned: boolean}, done: () => unknown) => Child} */
export function playerActs({ id, name, isBanned }, done) {
  const input = { playerId: id };
  const ban = {
    verb: "Ban",
    effect: `${name} is logged out, and leaves all matches and the rankings.`,
    mutation: "banPlayer",
    field: checkbox("Void all of their rated matches", "voidMatches"),
  };
  const unban = {
    verb: "Unban",
    effect: `${name} can play again. Void matches stay void.`,
    mutation: "unbanPlayer",
  };
  const rename = {
    verb: "Rename",
    effect: `${name} gets another name, and logs in with that.`,
    mutation: "renamePlayer",
    field: textField(
      "New name",
      { name: "name", autocomplete: "off" },
      "Leave it empty for a plain one.",
    ),
  };
  return [isBanned ? unban : ban, rename].map((act) => actButton({ ...act, input }, done));
}

/** @type {(match: MatchSummary & {isVoid: boolean}, done: () => unknown) => View[]} */
export function matchActs({ id, status, title, isVoid, endedAt }, done) {
  const acts = [
    isVoid && ["Restore the match", "It counts again.", "restoreMatch"],
    !isVoid &&
      status === "FINISHED" && [
        "Void the match",
        "It counts in no rating and no statistic any more.",
        "voidMatch",
      ],
    !endedAt && ["Cancel the match", "It ends now, without a result.", "abortMatch"],
    title && ["Clear the title", "The title is deleted for good.", "clearTitle"],
  ];
  return acts
    .filter(Array.isArray)
    .map(([verb, effect, mutation]) =>
      actButton({ verb, effect, mutation, input: { matchId: id } }, done),
    );
}

/** @type {(tournament: Tournament, done: () => unknown) => Child} */
export function tournamentActs({ id, title, endedAt }, done) {
  const input = { tournamentId: id };
  const abort = {
    verb: "Cancel as a moderator",
    effect: "No further round is paired.",
    mutation: "abortTournament",
  };
  const clear = {
    verb: "Clear the title",
    effect: "The title is deleted for good.",
    mutation: "clearTournamentTitle",
  };
  return [!endedAt && abort, title && clear].map(
    (act) => act && actButton({ ...act, input }, done),
  );
}

/** @param {Feed} feed */
export function moderateButton(feed) {
  const open = attempt(async () => {
    const now = await feed.ask("query($id: ID!) { match(id: $id) { isVoid title } }");
    const buttons = matchActs({ ...feed.match, ...now }, reopen);
    openDialog("Moderate this match", () =>
      h("div.form", buttons.length ? buttons : h("p.aside", "There is nothing to do here.")),
    );
  });
  return isModerator() && h("button.button", { onclick: open }, "Moderate");
}
