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
  ["LONGEST_WIN_STREAK", "Streak", ({ longestWinStreak }) => longestWinStreak],
];

/** @type {Record<string, [string, [string, string][]]>} Each with its label, and its default first. */
const OPTIONS = {
  by: ["Order by", MEASURES.map(([by, name]) => [by, name])],
  period: [
    "Period",
    [
      ["ALL_TIME", "All time"],
      ["YEAR", "Year"],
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
const SWITCHES = {
  unsettled: "Unsettled ratings",
  inactive: `No result in ${ACTIVE_DAYS} days`,
  bots: "Bots",
};

/** @typedef {Record<string, string>} Choice A switch is "1" or "0", or missing if it is left to the page. */

/** @param {Choice} choice Only a rating can be unsettled, and a period has its own idea of active. */
export const switchesOf = ({ by, period }) => [
  ...(by === "RATING" ? ["unsettled"] : []),
  ...(period === "ALL_TIME" ? ["inactive"] : []),
  "bots",
];

/** @type {(choice: Choice, name: string) => boolean} Whether a board shows those of a switch. */
const shows = (choice, name) => choice[name] === "1" || !switchesOf(choice).includes(name);

const thisYear = () => new Date().getUTCFullYear();

/** @param {Choice} choice */
const yearOf = ({ year }) => Number(year) || thisYear();

/** @param {Choice} choice Such as "by wins, this week, among people". */
export function boardName(choice) {
  const [by, period] = ["by", "period"].map((name) => labelOf(choice, name).toLowerCase());
  const who = [
    !shows(choice, "inactive") && "active",
    shows(choice, "bots") ? "people and bots" : "people",
    !shows(choice, "unsettled") && "with a settled rating",
  ];
  const table = choice.players && `at tables of ${choice.players}`;
  const among = `among ${who.filter(Boolean).join(" ")}`;
  return [`by ${by}`, period, table, among].filter(Boolean).join(", ");
}

/** @type {(choice: Choice, name: string) => string} */
const labelOf = (choice, name) =>
  choice[name] === "YEAR"
    ? String(yearOf(choice))
    : (OPTIONS[name][1].find(([value]) => value === choice[name])?.[1] ?? "");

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
    ...(/^2\d{3}$/.test(typed("year") ?? "") ? [["year", typed("year")]] : []),
    ...switches.map((name) => [name, typed(name) === "0" ? "0" : "1"]),
  ]);
}

export const VARIABLES = `$by: LeaderboardMeasure!, $period: LeaderboardPeriod!, $at: DateTime, $players: Int,
  $bots: Boolean!, $unsettled: Boolean!, $since: DateTime`;
export const ARGUMENTS = `by: $by, period: $period, at: $at, playerCount: $players,
  includeBots: $bots, includeProvisional: $unsettled, activeSince: $since`;

/** @param {Choice} choice */
export const variablesOf = (choice) => ({
  by: choice.by,
  period: choice.period,
  at: choice.period === "YEAR" ? `${yearOf(choice)}-01-01T00:00:00Z` : null,
  players: Number(choice.players) || null,
  bots: shows(choice, "bots"),
  unsettled: shows(choice, "unsettled"),
  since: shows(choice, "inactive") ? null : new Date(Date.now() - ACTIVE_DAYS * 86_400_000),
});

/** @type {(choice: Choice, choose: (changes: Choice) => void) => View} */
export function controls(choice, choose) {
  const switches = Object.fromEntries(
    switchesOf(choice).map((name) => [name, choice[name] ?? "0"]),
  );
  const chosen = Object.keys(OPTIONS).map((name) => labelOf(choice, name));
  return h(
    "details.choice",
    { open: !matchMedia("(width < 40rem), (height < 34rem)").matches },
    h("summary", `${chosen.join(" · ")} ${choice.players ? "players" : "table"}`),
    h(
      "div.filters",
      Object.entries(OPTIONS).map(([name, [label, values]]) =>
        segments(label, name, values, choice[name], (value) => choose({ [name]: value })),
      ),
      choice.period === "YEAR" && years(yearOf(choice), choose),
      h(
        "fieldset.field",
        h("legend", "Also show"),
        h(
          "div.switches",
          switchesOf(choice).map((name) =>
            checkbox(SWITCHES[name], name, choice[name] === "1", (on) =>
              choose({ ...switches, [name]: on ? "1" : "0" }),
            ),
          ),
        ),
      ),
    ),
  );
}

/** @type {(shown: number, choose: (changes: Choice) => void) => View} The year, and its neighbours. */
function years(shown, choose) {
  const near = [shown - 1, shown, shown + 1].filter((year) => year <= Math.max(shown, thisYear()));
  /** @type {[string, string][]} */
  const values = near.map((year) => [`${year}`, `${year}`]);
  return segments("Year", "year", values, `${shown}`, (year) => choose({ year }));
}
