/** One player's rating, statistics and matches. */

import { portrait } from "../art/apprentice.js";
import { lineChart } from "../art/chart.js";
import { dieArt } from "../art/die.js";
import { query } from "../client/http.js";
import { isModerator, me } from "../client/session.js";
import { playerActs } from "../community/acts.js";
import { askForReport, blockButton } from "../community/relations.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { redraw } from "../lib/redraw.js";
import { counted, day, decimal, ordinal, percent, titled } from "../lib/words.js";
import { challenge } from "../lobby/arranging.js";
import { matchList, result } from "../lobby/match-list.js";
import { PLAYER, SUMMARY } from "../match/fields.js";
import { narrowest, placeInWords, placeOf } from "../rankings/board.js";
import { choiceIn } from "../rankings/choice.js";
import { figure, meter, moreButton } from "../shell/parts.js";
import { reopen } from "../shell/router.js";
import { loadTournaments, tournamentSheet } from "../tournaments/list.js";

const PROFILE = `query($id: ID!, $viewer: ID!, $compare: Boolean!) {
  player(id: $id) {
    ${PLAYER} isBanned isBlocked
    rating { value isProvisional }
    headToHead(opponentId: $viewer) @include(if: $compare) { matchesPlayed wins losses draws }
    statistics {
      matchesPlayed wins winRate averagePoints bestScore winStreak longestWinStreak
      opusMagnums cardsClaimed turnsPerClaim resignations timeouts
      placings { rank count }
      cardsByLevel { level count }
      colorsTaken { color count }
      actions { swaps rerolls adjusts trades exchanges marks removals }
    }
  }
}`;
const RATINGS = `query($id: ID!, $after: String) {
  player(id: $id) {
    ratingHistory(first: 100, after: $after) { nodes { at before { value } after { value } } ${PAGE_INFO} }
  }
}`;
const HISTORY = `query($id: ID!, $private: Boolean, $after: String) {
  matches(playerId: $id, private: $private, status: FINISHED, first: 10, after: $after) {
    nodes { ${SUMMARY} isVoid standings { seat rank points } }
    ${PAGE_INFO}
  }
}`;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function playerScreen({ params: [id], memory, signal }) {
  const viewer = me()?.id ?? id;
  const { player } = await query(PROFILE, { id, viewer, compare: viewer !== id }, signal);
  if (!player) throw new Error("There is no such player.");
  /** @type {Pages<ListedMatch>} */
  const history = new Pages(async (after) => {
    const variables = { id, private: me()?.id === player.id ? null : false, after };
    return (await query(HISTORY, variables, signal)).matches;
  }, memory);
  /** @type {Pages<RatingChange>} */
  const ratings = new Pages(
    async (after) => (await query(RATINGS, { id, after }, signal)).player.ratingHistory,
  );
  const [tournaments, place] = await Promise.all([
    loadTournaments({ playerId: player.id }, signal),
    narrowest(choiceIn(new URLSearchParams()), signal).then((board) =>
      placeOf(player.id, board, signal),
    ),
    history.open(),
    ratings.open(),
  ]);
  loadTheRest(ratings).catch(() => {}); // the chart says how much it shows

  const view = () =>
    h(
      "div.page",
      h(
        "header.profile",
        portrait(player),
        h("div", h("h1", h("bdi", player.name)), h("p.aside", standing(player, place))),
      ),
      me() && me()?.id !== player.id && !player.isDeleted && dealings(player),
      figures(player),
      ratings.nodes.length > 0 && ratingChart(ratings.nodes.toReversed()),
      h(
        "section.panel.sheet",
        h("h2", "Matches"),
        matchList(history.nodes, "No finished match yet.", (match) =>
          result(
            match,
            match.players.findIndex((each) => each.id === player.id),
          ),
        ),
        moreButton(history),
        opponents(player, history.nodes),
      ),
      tournamentSheet("Tournaments", tournaments),
      player.statistics.matchesPlayed > 0 && habits(player.statistics),
    );
  return { title: () => player.name, view };
}

/** @param {Pages<unknown>} pages */
async function loadTheRest(pages) {
  while (pages.hasMore) await pages.more().then(redraw);
}

/** @type {(player: any, place: import("../rankings/board.js").Place | null) => Child} */
function standing({ id, isBot, isBanned, headToHead: versus }, place) {
  const rank =
    place &&
    h(
      "a",
      { href: `#/rankings?${new URLSearchParams(place.choice)}` },
      `rank ${placeInWords(place)}`,
    );
  const record =
    versus?.matchesPlayed > 0 &&
    h(
      "a",
      { href: `#/players/${id}/against/${me()?.id}` },
      `against you: ${versus.wins} won, ${versus.losses} lost, ${versus.draws} drawn`,
    );
  const details = [isBanned && "banned", rank, record].filter(Boolean);
  return [isBot ? "Bot" : "Apprentice", details.map((each) => [" · ", each])];
}

/** @type {(player: Player, matches: ListedMatch[]) => Child} Links to the head-to-heads. */
function opponents({ id }, matches) {
  const others = new Map(matches.flatMap(({ players }) => players).map((each) => [each.id, each]));
  others.delete(id);
  const links = [...others.values()].map((other, n) => [
    n > 0 && ", ",
    h("a", { href: `#/players/${id}/against/${other.id}` }, h("bdi", other.name)),
  ]);
  return links.length > 0 && h("p.aside.opponents", "Head-to-head against ", links);
}

/** @param {any} player */
function dealings(player) {
  const blocked = () => Object.assign(player, { isBlocked: true });
  return h(
    "div.buttons",
    !player.isBanned &&
      !player.isBlocked &&
      h("button.button.small.primary", { onclick: () => challenge(player) }, "Challenge"),
    blockButton(player),
    h("button.button.small", { onclick: () => askForReport(player, { blocked }) }, "Report"),
    isModerator() && playerActs(player, reopen),
  );
}

/** @param {any} player */
const figures = ({ rating, statistics: all }) =>
  h(
    "dl.figures",
    figure(
      "Rating",
      rating && decimal(rating.value),
      rating ? rating.isProvisional && "not settled yet" : "no rated match yet",
    ),
    figure("Matches", all.matchesPlayed, `${all.resignations + all.timeouts} left early`),
    figure("Wins", all.wins, all.winRate !== null && `${percent(all.winRate)} of matches`),
    figure(
      "Average points",
      all.averagePoints?.toFixed(1),
      all.bestScore !== null && `best ${all.bestScore}`,
    ),
    figure("Wins in a row", all.winStreak, `longest ${all.longestWinStreak}`),
    figure(
      "Cards claimed",
      all.cardsClaimed,
      all.turnsPerClaim && `one in ${all.turnsPerClaim.toFixed(1)} turns`,
    ),
  );

/** @param {RatingChange[]} changes Oldest first. */
function ratingChart(changes) {
  const values = [changes[0].before.value, ...changes.map(({ after }) => after.value)];
  const summary = `Rating over ${counted(changes.length, "match", "matches")}: from ${values[0]} to ${values.at(-1)}`;
  const lines = [{ seat: 0, points: values.map((value, n) => [n, value]) }];
  const ends = [changes[0], changes[changes.length - 1]].map(({ at }) => day(at));
  return h(
    "section.panel.sheet.rating-chart",
    h("h2", `Rating over ${counted(changes.length, "match", "matches")}`),
    lineChart({ summary, lines, ends }),
  );
}

/** @param {Record<string, any[]> & {actions: object, opusMagnums: number}} statistics */
const habits = ({ placings, cardsByLevel, colorsTaken, actions, opusMagnums }) =>
  h(
    "div.columns.narrow",
    bars("Places and cards", [
      placings.map(({ rank, count }) => [`${ordinal(rank)} place`, count]),
      [
        ...cardsByLevel.map(({ level, count }) => [`Level ${level}`, count]),
        ["Opus Magnum", opusMagnums],
      ],
    ]),
    bars("Dice taken", [
      colorsTaken.map(({ color, count }) => [[dieArt(color), titled(color)], count]),
    ]),
    bars("Moves", [Object.entries(actions).map(([name, count]) => [titled(name), count])]),
  );

/** @type {(title: string, groups: any[][][]) => View} Each group of labels and counts has its own scale. */
const bars = (title, groups) =>
  h(
    "section.panel.sheet",
    h("h2", title),
    groups.map((group) => {
      const most = Math.max(1, ...group.map(([, count]) => count));
      return h(
        "dl.bars",
        group.map(([label, count]) => [h("dt", label), h("dd", meter(count / most, count))]),
      );
    }),
  );
