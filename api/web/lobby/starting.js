/** Starting a match against a bot, and opening a table. */

import { command, randomText } from "../client/http.js";
import { h } from "../lib/dom.js";
import { openDialog } from "../shell/dialog.js";
import { checkbox, createForm, segments, textField } from "../shell/forms.js";
import { preferences } from "../shell/preferences.js";
import { go } from "../shell/router.js";
import { DAY, gameFields, gameOptions } from "./game-fields.js";

export const BOT_LEVELS = /** @type {[string, string][]} */ ([
  ["EASY", "Easy"],
  ["MEDIUM", "Medium"],
  ["STRONG", "Strong"],
  ["CHAMPION", "Champion"],
]);

/** A short game, with a clock that leaves a newcomer time to read the rules. */
export async function playBot() {
  const options = { maxPlayers: 2, length: "SHORT", rated: false, private: true, turnSeconds: DAY };
  const matchId = (await command("createMatch", options)).match.id;
  await command("addBot", { matchId, level: preferences.botLevel });
  await command("startMatch", { matchId, entropy: randomText() });
  go(`matches/${matchId}`);
}

export async function createTable() {
  const form = createForm(async (values) => {
    const { match } = await command("createMatch", {
      title: values.title.trim() || null,
      maxPlayers: Number(values.maxPlayers),
      ...gameOptions(values),
      private: "private" in values,
      autoStart: "autoStart" in values,
    });
    go(`matches/${match.id}`);
  });
  openDialog("Create a table", () =>
    form(
      "Open the table",
      textField("Title (optional)", { name: "title", autocomplete: "off", autofocus: true }),
      segments(
        "Seats",
        "maxPlayers",
        [
          [2, "2"],
          [3, "3"],
          [4, "4"],
        ],
        4,
      ),
      gameFields(),
      checkbox("Rated, unless a bot sits in", "rated", true),
      checkbox("Private: join by invitation only", "private"),
      h(
        "small",
        "Only those with its link can watch a private table. If it is rated, its record becomes public when it ends, without its title, since anyone may audit the ratings.",
      ),
      checkbox("Start when every seat is taken", "autoStart"),
    ),
  );
}
