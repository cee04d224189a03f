/** The forms for a new tournament, and for editing one. */

import { command } from "../client/http.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { duration } from "../lib/words.js";
import { DAY, gameFields, gameOptions } from "../lobby/game-fields.js";
import { openDialog, openForm } from "../shell/dialog.js";
import { checkbox, createForm, segments, textField } from "../shell/forms.js";
import { go } from "../shell/router.js";

const FORMATS = /** @type {[string, string][]} */ ([
  ["SWISS", "Swiss"],
  ["ROUND_ROBIN", "Round robin"],
]);
const ENTRANTS = /** @type {[string, string][]} */ ([
  ["ANY", "Anyone"],
  ["PEOPLE", "People"],
  ["BOTS", "Bots"],
]);
const PAUSES = [0, 60, 600, DAY];

export async function createTournament() {
  let format = "SWISS";
  const choose = (/** @type {string} */ chosen) => {
    format = chosen;
    redraw();
  };
  const form = createForm(async (values) => {
    const input = {
      ...editable(values),
      format,
      tableSize: Number(values.tableSize ?? 2),
      ...gameOptions(values),
      manualRounds: "manualRounds" in values,
      entrants: values.entrants,
      minRatedMatches: numberIn(values.minRatedMatches),
      minRating: numberIn(values.minRating),
      maxRating: numberIn(values.maxRating),
      private: "private" in values,
    };
    const { tournament } = await command("createTournament", input, "tournament { id }");
    go(`tournaments/${tournament.id}`);
  });
  openDialog("Create a tournament", () =>
    form(
      "Open the tournament",
      titleField(null),
      segments("Format", "format", FORMATS, format, choose),
      h(
        "div.form",
        format === "SWISS" ? swissFields() : h("small", "Everyone meets everyone once."),
      ),
      gameFields(),
      pauseField(60),
      checkbox("I start each round myself, in place of the pause", "manualRounds"),
      startField(null),
      conditionFields(),
      checkbox("Rated", "rated", true),
      checkbox("Private: join by invitation only", "private"),
      h(
        "small",
        "Only those with its link can watch a private tournament. If it is rated, each match’s record becomes public when it ends, and so do the final standings, without the title, since anyone may audit the ratings.",
      ),
    ),
  );
}

const swissFields = () => [
  segments(
    "Players at a table",
    "tableSize",
    [2, 3, 4].map((size) => [size, String(size)]),
    2,
  ),
  roundsField(null),
];

/** @param {import("./feed.js").TournamentFeed} feed */
export function editTournament(feed) {
  const { title, status, format, plannedRounds, pauseSeconds, manualRounds, startsAt } =
    feed.tournament;
  const fields = [
    titleField(title),
    status === "OPEN" && format === "SWISS" && roundsField(plannedRounds),
    !manualRounds && pauseField(pauseSeconds),
    status === "OPEN" && startField(startsAt),
  ];
  return openForm("Edit the tournament", "Save", fields, (values) => {
    // The field has no seconds, so it would move a start that was left as it is.
    const { startsAt: start, ...others } = values;
    return feed.send("updateTournament", editable(start === localTime(startsAt) ? others : values));
  });
}

/** @param {Record<string, string>} values Whatever the form lacks is left out. */
function editable(values) {
  const all = {
    title: values.title.trim() || null,
    rounds: numberIn(values.rounds),
    pauseSeconds: numberIn(values.pauseSeconds),
    startsAt: values.startsAt ? new Date(values.startsAt).toISOString() : null,
  };
  return Object.fromEntries(Object.entries(all).filter(([name]) => name in values));
}

/** @param {string | undefined} text */
const numberIn = (text) => (text ? Number(text) : null);

/** @param {string | null} time In the form of a `datetime-local` field. */
function localTime(time) {
  if (!time) return "";
  const offset = new Date(time).getTimezoneOffset() * 60_000;
  return new Date(Date.parse(time) - offset).toISOString().slice(0, 16);
}

/** @param {string | null} value */
const titleField = (value) =>
  textField("Title (optional)", { name: "title", value, autocomplete: "off", autofocus: true });

/** @param {number | null} value */
const roundsField = (value) =>
  textField(
    "Rounds (optional)",
    { name: "rounds", value, type: "number", min: 1, max: 20 },
    "By default, enough for those who join.",
  );

/** @param {number} chosen */
const pauseField = (chosen) =>
  segments(
    "Pause between rounds",
    "pauseSeconds",
    [...new Set([...PAUSES, chosen])].map((each) => [each, each ? duration(each) : "None"]),
    chosen,
  );

/** @param {string | null} time */
const startField = (time) =>
  textField(
    "Start (optional)",
    { name: "startsAt", value: localTime(time), type: "datetime-local" },
    "Without a time, you start it yourself.",
  );

const conditionFields = () =>
  h(
    "details",
    h("summary", "Who can join"),
    h(
      "div.form",
      segments("Players", "entrants", ENTRANTS, "ANY"),
      textField("Rated matches, at least", { name: "minRatedMatches", type: "number", min: 0 }),
      textField("Rating, at least", { name: "minRating", type: "number", step: "any" }),
      textField(
        "Rating, at most",
        { name: "maxRating", type: "number", step: "any" },
        "A player without a rated match counts as 0.",
      ),
    ),
  );
