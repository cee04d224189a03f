/** One leaderboard: loading it, and its table. */

import { portrait } from "../art/apprentice.js";
import { query } from "../client/http.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { PLAYER } from "../match/fields.js";
import { dataTable, moreButton, playerLink } from "../shell/parts.js";
import { ARGUMENTS, MEASURES, SWITCHES, VARIABLES, variablesOf } from "./choice.js";

/** @typedef {import("./choice.js").Choice} Choice */

const ENTRY = `rank player { ${PLAYER} } rating isProvisional matchesPlayed wins winRate averagePoints bestScore`;
const ENTRIES = `query(${VARIABLES}, $after: String) {
  leaderboard(${ARGUMENTS}, first: 25, after: $after) { nodes { ${ENTRY} } ${PAGE_INFO} }
}`;
const OWN = `query(${VARIABLES}, $me: ID!) {
  leaderboard(${ARGUMENTS}, first: 1, around: $me) { totalCount nodes { rank } }
  me { unfiltered: rank(by: $by, period: $period, playerCount: $players) }
}`;

/**
 * Loads the board with the fewest switches on that has anyone on it.
 * @param {Choice} wanted
 * @param {Visit} visit
 */
export async function loadBoard(wanted, { signal, memory }) {
  const choice = { ...wanted };
  const open = () => {
    const variables = variablesOf(choice);
    const load = async (/** @type {string | null} */ after) =>
      (await query(ENTRIES, { ...variables, after }, signal)).leaderboard;
    return /** @type {Pages<LeaderboardEntry>} */ (new Pages(load, memory)).open();
  };
  const { length } = memory;
  let entries = await open();
  for (const name of Object.keys(SWITCHES).filter((each) => !(each in wanted))) {
    if (entries.nodes.length) break;
    choice[name] = "1";
    memory.length = length;
    entries = await open();
  }
  const player = me();
  const own = player && (await query(OWN, { ...variablesOf(choice), me: player.id }, signal));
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
      "A rating with a question mark has not settled yet; that takes about twelve matches.",
      choice.period !== "ALL_TIME" &&
        ` Everyone starts the ${choice.period.toLowerCase()} from 0, so these ratings differ from those for all time.`,
      choice.players && " Each size of table has a rating of its own.",
    ),
  ];
}

/** @type {(own: any, choose: (changes: Choice) => void) => Child} */
export function ownRank({ leaderboard, me: player }, choose) {
  const [entry] = leaderboard.nodes;
  if (entry)
    return h("p.own-rank", "Your rank is ", h("b", entry.rank), ` of ${leaderboard.totalCount}.`);
  if (!player?.unfiltered) return h("p.own-rank", "You are not on this board yet.");
  const everyone = Object.fromEntries(Object.keys(SWITCHES).map((name) => [name, "1"]));
  return h(
    "p.own-rank",
    "Among everyone, your rank is ",
    h("b", player.unfiltered),
    ". ",
    h("button.link", { onclick: () => choose(everyone) }, "Show everyone"),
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
