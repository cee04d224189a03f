/** A tournament's standings, and one of its rounds. */

import { icon } from "../art/icons.js";
import { isMe } from "../client/session.js";
import { h } from "../lib/dom.js";
import { listed } from "../lib/words.js";
import { matchList } from "../lobby/match-list.js";
import { openForm } from "../shell/dialog.js";
import { attempt } from "../shell/notices.js";
import { dataTable, iconButton, moreButton, playerLink } from "../shell/parts.js";

/** @typedef {import("./feed.js").TournamentFeed} TournamentFeed */

const FIGURES = /** @type {const} */ ([
  ["score", "Score"],
  ["opponentsScore", "Opponents"],
  ["points", "Points"],
]);

/** @param {number} value */
export const score = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });

/** @param {TournamentFeed} feed */
export function standingsSheet(feed) {
  const { tournament, standings } = feed;
  const hasBegun = tournament.rounds.length > 0;
  const heading = hasBegun ? "Standings" : "Players";
  const isSwiss = tournament.format === "SWISS";
  const figures = FIGURES.filter(([key]) => hasBegun && (isSwiss || key !== "opponentsScore"));
  const row = (/** @type {TournamentStanding} */ each, /** @type {number} */ place) =>
    h(
      "tr",
      { key: each.player.id, class: { own: isMe(each.player) } },
      h("td", hasBegun ? each.rank : place + 1),
      h(
        "th",
        { scope: "row" },
        h(
          "span.entrant",
          playerLink(each.player),
          tagOf(each) && h("span.tag", tagOf(each)),
          removeButton(feed, each),
        ),
      ),
      figures.map(([key, name]) => h("td", { "data-name": name }, score(each[key]))),
    );
  return h(
    "section.panel.sheet.leaderboard",
    h(
      "header.page-head",
      h("h2", heading),
      hasBegun &&
        h(
          "button.button.small",
          { onclick: attempt(() => feed.downloadStandings()) },
          icon("download"),
          "Download CSV",
        ),
    ),
    standings.nodes.length
      ? dataTable(
          heading,
          [hasBegun ? "Rank" : "No.", "Player", ...figures.map(([, name]) => name)],
          standings.nodes.map(row),
        )
      : h("p.aside", "Nobody has joined yet."),
    moreButton(standings),
    hasBegun &&
      h(
        "p.aside",
        `Ties break by ${isSwiss ? "the opponents’ scores, and then by " : ""}card points.`,
      ),
  );
}

/** @param {TournamentStanding} standing */
function tagOf({ status, isDisqualified }) {
  if (isDisqualified && status !== "REMOVED") return "banned";
  return status === "ENTERED" ? null : status.toLowerCase();
}

/** @type {(feed: TournamentFeed, standing: TournamentStanding) => Child} */
function removeButton(feed, { player, status }) {
  const { organizer, endedAt } = feed.tournament;
  if (!isMe(organizer) || isMe(player) || endedAt || status === "REMOVED") return null;
  const warning = h("p", "They rank last, are not paired again, and cannot come back.");
  const ask = () =>
    openForm(`Remove ${player.name}?`, "Remove", [warning], () =>
      feed.send("removeFromTournament", { playerId: player.id }),
    );
  return iconButton("close", `Remove ${player.name}`, ask, { class: { quiet: true, small: true } });
}

/** @param {TournamentFeed} feed */
export function roundSheet(feed) {
  if (!feed.round) return null;
  const { number, byes, forfeitWinners, matches } = feed.round;
  const wins = (/** @type {Player} */ { id }) => forfeitWinners.some((each) => each.id === id);
  const names = (/** @type {string} */ words, /** @type {Player[]} */ players) =>
    players.length > 0 && h("p.aside", words, h("bdi", listed(players.map(({ name }) => name))));
  const step = (/** @type {string} */ words, /** @type {number} */ to) =>
    h(
      "button.button.small",
      { disabled: !feed.tournament.rounds[to - 1], onclick: attempt(() => feed.showRound(to)) },
      words,
    );
  return h(
    "section.panel.sheet",
    { "aria-label": "Round" },
    h(
      "header.page-head",
      h("h2", `Round ${number}`),
      h("div.buttons", step("Earlier", number - 1), step("Later", number + 1)),
    ),
    matchList(matches.nodes, "Nobody plays in this round.", outcome),
    moreButton(matches),
    names("Winning by forfeit: ", byes.filter(wins)),
    names(
      "Sitting out: ",
      byes.filter((player) => !wins(player)),
    ),
  );
}

/** @param {ListedMatch} match */
function outcome({ id, players, standings, endedAt, isVoid }) {
  if (!endedAt)
    return h("a.button.small", { href: `#/matches/${id}` }, players.some(isMe) ? "Play" : "Watch");
  if (!standings || isVoid) return h("span.tag", isVoid ? "void" : "cancelled");
  const winners = standings.filter(({ rank }) => rank === 1).map(({ seat }) => players[seat].name);
  return h(
    "span.result",
    h("b", h("bdi", listed(winners))),
    h("small", winners[1] ? "tied" : "won"),
  );
}
