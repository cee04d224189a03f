/** Which leaderboard is shown: the choices, their place in the address, and their controls. */

import { h } from "../lib/dom.js";
import { decimal, percent } from "../lib/words.js";
import { checkbox, segments } from "../shell/forms.js";

const ACTIVE_DAYS = 30;

/** @type {[string, string, (entry: LeaderboardEntry) => string | number][]} */
export const MEASURES = [
  [
    "RATING",
    "Rating",
    ({ rating, isProvisional }) => `${decimal(rating)}${isProvisional ? "?" : ""}`,
  ],
  ["WINS", "Wins", ({ wins }) => wins],
  ["WIN_RATE", "Win rate", ({ winRate }) => percent(winRate)],
  ["AVERAGE_POINTS", "Average", ({ averagePoints }) => averagePoints.toFixed(1)],
  ["BEST_SCORE", "Best", ({ bestScore }) => bestScore],
  ["MATCHES_PLAYED", "Matches", ({ matchesPlayed }) => matchesPlayed],
];

/** @type {Record<string, [string, [string, string][]]>} Each with its label, and its default first. */
const OPTIONS = {
  by: ["Order by", MEASURES.map(([by, name]) => [by, name])],
  period: [
    "Period",
    [
      ["ALL_TIME", "All time"],
      ["MONTH", "This month"],
      ["WEEK", "This week"],
    ],
  ],
  players: [
    "Players",
    [
      ["", "Any"],
      ["2", "2"],
      ["3", "3"],
      ["4", "4"],
    ],
  ],
};

/** @type {Record<string, string>} In the order in which they give way, while a board is empty. */
export const SWITCHES = {
  unsettled: "Unsettled ratings",
  inactive: `No result in ${ACTIVE_DAYS} days`,
  bots: "Bots",
};

/** @typedef {Record<string, string>} Choice A switch is "1" or "0", or missing if it is left to the page. */

/** @type {(search: URLSearchParams) => Choice} An address may have been typed, so anything goes. */
export function choiceIn(search) {
  const typed = (/** @type {string} */ name) =>
    search.get(name)?.trim().toUpperCase().replaceAll(/[ -]/g, "_");
  const options = Object.entries(OPTIONS).map(([name, [, values]]) => [
    name,
    (values.find(([value]) => value === typed(name)) ?? values[0])[0],
  ]);
  const switches = Object.keys(SWITCHES).filter((name) => search.has(name));
  return Object.fromEntries([
    ...options,
    ...switches.map((name) => [name, typed(name) === "0" ? "0" : "1"]),
  ]);
}

export const VARIABLES = `$by: LeaderboardMeasure!, $period: LeaderboardPeriod!, $players: Int,
  $bots: Boolean!, $unsettled: Boolean!, $since: DateTime`;
export const ARGUMENTS = `by: $by, period: $period, playerCount: $players,
  includeBots: $bots, includeProvisional: $unsettled, activeSince: $since`;

/** @param {Choice} choice */
export const variablesOf = ({ by, period, players, bots, unsettled, inactive }) => ({
  by,
  period,
  players: Number(players) || null,
  bots: bots === "1",
  unsettled: unsettled === "1",
  since: inactive === "1" ? null : new Date(Date.now() - ACTIVE_DAYS * 86_400_000),
});

/** @type {(choice: Choice, choose: (changes: Choice) => void) => View} */
export function controls(choice, choose) {
  const switches = Object.fromEntries(
    Object.keys(SWITCHES).map((name) => [name, choice[name] ?? "0"]),
  );
  const chosen = Object.entries(OPTIONS).map(
    ([name, [, values]]) => values.find(([value]) => value === choice[name])?.[1],
  );
  return h(
    "details.choice",
    { open: !matchMedia("(width < 40rem), (height < 34rem)").matches },
    h("summary", `${chosen.join(" · ")} ${choice.players ? "players" : "table"}`),
    h(
      "div.filters",
      Object.entries(OPTIONS).map(([name, [label, values]]) =>
        segments(label, name, values, choice[name], (value) => choose({ [name]: value })),
      ),
      h(
        "fieldset.field",
        h("legend", "Also show"),
        h(
          "div.switches",
          Object.entries(SWITCHES).map(([name, label]) =>
            checkbox(label, name, choice[name] === "1", (on) =>
              choose({ ...switches, [name]: on ? "1" : "0" }),
            ),
          ),
        ),
      ),
    ),
  );
}
