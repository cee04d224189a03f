/** The leaderboards. */

import { portrait } from "../art/apprentice.js";
import { query } from "../client/http.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { redraw } from "../lib/redraw.js";
import { percent } from "../lib/words.js";
import { PLAYER } from "../match/fields.js";
import { checkbox, createForm, segments, textField } from "../shell/forms.js";
import { dataTable, moreButton, playerLink } from "../shell/parts.js";
import { go, setAddress } from "../shell/router.js";

/** @type {[string, string, (entry: LeaderboardEntry) => Child][]} */
const MEASURES = [
  [
    "RATING",
    "Rating",
    ({ rating, isProvisional }) => `${rating.toFixed(2)}${isProvisional ? "?" : ""}`,
  ],
  ["WINS", "Wins", ({ wins }) => wins],
  ["WIN_RATE", "Win rate", ({ winRate }) => percent(winRate)],
  ["AVERAGE_POINTS", "Average", ({ averagePoints }) => averagePoints.toFixed(1)],
  ["BEST_SCORE", "Best", ({ bestScore }) => bestScore],
  ["MATCHES_PLAYED", "Matches", ({ matchesPlayed }) => matchesPlayed],
];
const ACTIVE_DAYS = 30;
/** @type {["bots" | "unsettled" | "inactive", string][]} */
const SWITCHES = [
  ["bots", "Bots"],
  ["unsettled", "Unsettled ratings"],
  ["inactive", `Not seen for ${ACTIVE_DAYS} days`],
];

const VARIABLES = `$by: LeaderboardMeasure!, $period: LeaderboardPeriod!, $players: Int,
  $bots: Boolean!, $unsettled: Boolean!, $since: DateTime`;
const BOARD = `by: $by, period: $period, playerCount: $players,
  includeBots: $bots, includeProvisional: $unsettled, activeSince: $since`;
const ENTRIES = `query(${VARIABLES}, $after: String) {
  leaderboard(${BOARD}, first: 25, after: $after) {
    nodes { rank player { ${PLAYER} } rating isProvisional matchesPlayed wins winRate averagePoints bestScore }
    ${PAGE_INFO}
  }
}`;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function rankingsScreen({ search, signal, fail }) {
  let wanted = {
    by: "RATING",
    period: "ALL_TIME",
    players: "",
    bots: "1",
    unsettled: "1",
    inactive: "1",
    ...Object.fromEntries(search),
  };
  let shown = await load(wanted, signal);

  /** @param {Partial<typeof wanted>} changes */
  async function choose(changes) {
    wanted = { ...wanted, ...changes };
    setAddress(`rankings?${new URLSearchParams(wanted)}`);
    const loaded = await load(wanted, signal).catch(fail);
    if (loaded?.choice === wanted) shown = loaded;
    redraw();
  }

  const finder = createForm(async ({ name }) => {
    const { playerByName } = await query(
      "query($name: String!) { playerByName(name: $name) { id } }",
      { name },
    );
    if (!playerByName) throw new Error("nobody has that name");
    go(`players/${playerByName.id}`);
  });

  const view = () =>
    h(
      "div.page",
      h(
        "div.page-head",
        h("h1", "Rankings"),
        h(
          "div.finder",
          finder("Find", textField("A player’s name", { name: "name", required: true })),
        ),
      ),
      h(
        "div.filters",
        segments(
          "Order by",
          "by",
          MEASURES.map(([by, name]) => [by, name]),
          wanted.by,
          (by) => choose({ by }),
        ),
        segments(
          "Period",
          "period",
          [
            ["ALL_TIME", "All time"],
            ["MONTH", "This month"],
            ["WEEK", "This week"],
          ],
          wanted.period,
          (period) => choose({ period }),
        ),
        segments(
          "Players",
          "players",
          [
            ["", "Any"],
            [2, "2"],
            [3, "3"],
            [4, "4"],
          ],
          wanted.players,
          (players) => choose({ players }),
        ),
        h(
          "fieldset.field",
          h("legend", "Include"),
          h(
            "div.buttons",
            SWITCHES.map(([name, label]) =>
              checkbox(label, name, wanted[name] === "1", (on) =>
                choose({ [name]: on ? "1" : "0" }),
              ),
            ),
          ),
        ),
      ),
      h("section.panel.sheet.leaderboard", board(shown)),
    );
  return { title: () => "Rankings", view };
}

/** @param {Record<string, string>} choice @param {AbortSignal} signal */
async function load(choice, signal) {
  const variables = {
    by: choice.by,
    period: choice.period,
    players: Number(choice.players) || null,
    bots: choice.bots === "1",
    unsettled: choice.unsettled === "1",
    since: choice.inactive === "1" ? null : new Date(Date.now() - ACTIVE_DAYS * 86_400_000),
  };
  /** @type {Pages<LeaderboardEntry>} */
  const entries = new Pages(
    async (after) => (await query(ENTRIES, { ...variables, after }, signal)).leaderboard,
  );
  const [own] = await Promise.all([
    query(`query(${VARIABLES}) { me { rank(${BOARD}) } }`, variables, signal),
    entries.more(),
  ]);
  return { choice, entries, ownRank: own.me?.rank };
}

/** @param {Awaited<ReturnType<typeof load>>} shown */
function board({ choice, entries, ownRank }) {
  if (!entries.nodes.length) {
    return h(
      "p.aside",
      "Nobody is on this board yet. It counts rated matches only, and a win rate needs five of them.",
    );
  }
  const measures = MEASURES.toSorted(
    ([one], [other]) => Number(other === choice.by) - Number(one === choice.by),
  );
  const row = (/** @type {LeaderboardEntry} */ entry) =>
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
      measures.map(([, , value]) => h("td", value(entry))),
    );
  return [
    dataTable(
      "Leaderboard",
      ["Rank", "Player", ...measures.map(([, name]) => name)],
      entries.nodes.map(row),
    ),
    moreButton(entries),
    h(
      "p.aside",
      ownRank && `Your rank is ${ownRank}. `,
      "A rating with a question mark has not settled yet.",
    ),
  ];
}
