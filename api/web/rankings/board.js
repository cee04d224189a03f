/** One leaderboard: loading it, and its table. */

import { portrait } from "../art/apprentice.js";
import { query } from "../client/http.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { PLAYER } from "../match/fields.js";
import { dataTable, moreButton, playerLink } from "../shell/parts.js";
import { ARGUMENTS, boardName, MEASURES, switchesOf, VARIABLES, variablesOf } from "./choice.js";

/** @typedef {import("./choice.js").Choice} Choice */

const ENTRY = `rank player { ${PLAYER} } rating isProvisional matchesPlayed wins winRate averagePoints bestScore longestWinStreak`;
const ENTRIES = `query(${VARIABLES}, $after: String) {
  leaderboard(${ARGUMENTS}, first: 25, after: $after) { nodes { ${ENTRY} } ${PAGE_INFO} }
}`;
const ANYONE = `query(${VARIABLES}) { leaderboard(${ARGUMENTS}, first: 1) { nodes { rank } } }`;
const PLACE = `query(${VARIABLES}, $id: ID!) {
  leaderboard(${ARGUMENTS}, first: 1, around: $id) { totalCount nodes { rank } }
}`;

/** @typedef {{choice: Choice, rank: number, size: number}} Place */

/**
 * The board with the fewest switches on that has anyone on it.
 * @param {Choice} wanted
 * @param {AbortSignal} signal
 */
export async function narrowest(wanted, signal) {
  const choice = { ...wanted };
  for (const name of switchesOf(wanted).filter((each) => !(each in wanted))) {
    const { leaderboard } = await query(ANYONE, variablesOf(choice), signal);
    if (leaderboard.nodes.length) break;
    choice[name] = "1";
  }
  return choice;
}

/**
 * A player's place on a board, or else on the same board with everyone on it.
 * @type {(id: string, board: Choice, signal: AbortSignal) => Promise<Place | null>}
 */
export async function placeOf(id, board, signal) {
  const everyone = Object.fromEntries(switchesOf(board).map((name) => [name, "1"]));
  for (const choice of [board, { ...board, ...everyone }]) {
    const { leaderboard } = await query(PLACE, { ...variablesOf(choice), id }, signal);
    const [entry] = leaderboard.nodes;
    if (entry) return { choice, rank: entry.rank, size: leaderboard.totalCount };
  }
  return null;
}

/** @type {(place: Place) => string} */
export const placeInWords = ({ choice, rank, size }) => `${rank} of ${size} ${boardName(choice)}`;

/**
 * @param {Choice} wanted
 * @param {Visit} visit
 */
export async function loadBoard(wanted, { signal, memory }) {
  const choice = await narrowest(wanted, signal);
  const variables = variablesOf(choice);
  const load = async (/** @type {string | null} */ after) =>
    (await query(ENTRIES, { ...variables, after }, signal)).leaderboard;
  const player = me();
  const [entries, own] = await Promise.all([
    /** @type {Pages<LeaderboardEntry>} */ (new Pages(load, memory)).open(),
    player && placeOf(player.id, choice, signal),
  ]);
  return { wanted, choice, entries, own };
}

/** @type {(board: Awaited<ReturnType<typeof loadBoard>>) => Child} */
export function boardView({ choice, entries }) {
  const measures = MEASURES.toSorted(
    ([one], [other]) => Number(other === choice.by) - Number(one === choice.by),
  );
  const headings = ["Rank", "Player", ...measures.map(([, name]) => name)];
  return [
    entries.nodes.length
      ? dataTable(
          "Leaderboard",
          headings,
          entries.nodes.map((entry) => row(entry, measures)),
        )
      : h(
          "p.aside",
          "Nobody is on this board yet. It counts rated matches only, and a win rate needs five of them.",
        ),
    moreButton(entries),
    h(
      "p.aside",
      "A rating with a question mark has not settled yet; that takes about twelve matches. Opponents who have beaten nobody else lift it only a little.",
      choice.period !== "ALL_TIME" &&
        ` Everyone starts the ${choice.period.toLowerCase()} from 0, so these ratings differ from those for all time.`,
      choice.players && " Each size of table has a rating of its own.",
    ),
  ];
}

/** @type {(board: Awaited<ReturnType<typeof loadBoard>>, choose: (changes: Choice) => void) => Child} */
export function ownRank({ own, choice }, choose) {
  if (!own) return h("p.own-rank", "You are not on this board yet.");
  return h(
    "p.own-rank",
    "Your rank is ",
    h("b", own.rank),
    ` of ${own.size} ${boardName(own.choice)}.`,
    own.choice !== choice && [
      " ",
      h("button.link", { onclick: () => choose(own.choice) }, "Show that board"),
    ],
  );
}

/** @type {(entry: LeaderboardEntry, measures: typeof MEASURES) => View} */
const row = (entry, measures) =>
  h(
    "tr",
    { class: { own: entry.player.id === me()?.id } },
    h("td", h(`span.rank.rank-${entry.rank}`, entry.rank)),
    h(
      "th",
      { scope: "row" },
      h(
        "span.who",
        portrait(entry.player),
        playerLink(entry.player),
        entry.player.isBot && h("span.tag", "bot"),
      ),
    ),
    measures.map(([, name, value]) => h("td", { "data-name": name }, value(entry))),
  );
