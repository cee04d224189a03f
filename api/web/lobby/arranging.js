/** Challenging a player, and arranging a table for any. */

import { command, query, randomText } from "../client/http.js";
import { me } from "../client/session.js";
import { duration } from "../lib/words.js";
import { openForm } from "../shell/dialog.js";
import { checkbox, segments, textField } from "../shell/forms.js";
import { go } from "../shell/router.js";
import { DAY, gameFields, gameOptions } from "./game-fields.js";

const OPEN_SECONDS = [600, 3600, DAY, 7 * DAY];
const SEATS = [1, 2, 3, 4];

/** @param {Player} opponent */
export async function challenge({ id, name }) {
  openForm(`Challenge ${name}`, "Send the challenge", fields(), (values) =>
    arrange([me()?.id, id], values),
  );
}

export async function arrangeTable() {
  const names = SEATS.map((seat) =>
    textField(seat > 2 ? `Player ${seat} (optional)` : `Player ${seat}`, {
      name: `player${seat}`,
      autocomplete: "off",
      required: seat <= 2,
      autofocus: seat === 1,
    }),
  );
  openForm("Arrange a table", "Send the invitations", [names, fields()], async (values) => {
    const given = SEATS.map((seat) => values[`player${seat}`].trim()).filter(Boolean);
    await arrange(await Promise.all(given.map(idOf)), values);
  });
}

const fields = () => [
  gameFields(),
  segments(
    "Time to accept",
    "openSeconds",
    OPEN_SECONDS.map((seconds) => [seconds, duration(seconds)]),
    3600,
  ),
  checkbox("Rated", "rated", true),
];

/** @param {string} name */
async function idOf(name) {
  const document = "query($name: String!) { playerByName(name: $name) { id } }";
  const { playerByName } = await query(document, { name });
  if (!playerByName) throw new Error(`nobody is called “${name}”`);
  return playerByName.id;
}

/** @type {(playerIds: unknown[], values: Record<string, string>) => Promise<void>} */
async function arrange(playerIds, values) {
  const { match } = await command("arrangeMatch", {
    playerIds,
    ...gameOptions(values),
    openSeconds: Number(values.openSeconds),
    entropy: randomText(),
  });
  go(`matches/${match.id}`);
}
