/** The form for a new tournament. */

import { command } from "../client/http.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { duration } from "../lib/words.js";
import { DAY, gameFields, gameOptions } from "../lobby/game-fields.js";
import { openDialog } from "../shell/dialog.js";
import { checkbox, createForm, segments, textField } from "../shell/forms.js";
import { go } from "../shell/router.js";

const FORMATS = /** @type {[string, string][]} */ ([
  ["SWISS", "Swiss"],
  ["ROUND_ROBIN", "Round robin"],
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
      title: values.title.trim() || null,
      format,
      tableSize: Number(values.tableSize ?? 2),
      rounds: values.rounds ? Number(values.rounds) : null,
      ...gameOptions(values),
      pauseSeconds: Number(values.pauseSeconds),
      startsAt: values.startsAt ? new Date(values.startsAt).toISOString() : null,
      private: "private" in values,
    };
    const { tournament } = await command("createTournament", input, "tournament { id }");
    go(`tournaments/${tournament.id}`);
  });
  openDialog("Create a tournament", () =>
    form(
      "Open the tournament",
      textField("Title (optional)", { name: "title", autocomplete: "off", autofocus: true }),
      segments("Format", "format", FORMATS, format, choose),
      h(
        "div.form",
        format === "SWISS" ? swissFields() : h("small", "Everyone meets everyone once."),
      ),
      gameFields(),
      segments(
        "Pause between rounds",
        "pauseSeconds",
        PAUSES.map((seconds) => [seconds, seconds ? duration(seconds) : "None"]),
        60,
      ),
      textField(
        "Start (optional)",
        { name: "startsAt", type: "datetime-local" },
        "Without a time, you start it yourself.",
      ),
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
  textField(
    "Rounds (optional)",
    { name: "rounds", type: "number", min: 1, max: 20 },
    "By default, enough for those who join.",
  ),
];
