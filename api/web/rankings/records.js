/** The records, each with its holder and its match. */

import { query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { counted, day, titled } from "../lib/words.js";
import { PLAYER } from "../match/fields.js";
import { figure, playerLink } from "../shell/parts.js";

const RECORDS = `query($players: Int) {
  records(playerCount: $players) { kind value player { ${PLAYER} } match { id endedAt } }
}`;

/** @typedef {{kind: string, value: number, player: Player, match: {id: string, endedAt: string}}} Best */

/** @type {(players: string, signal: AbortSignal) => Promise<Best[]>} */
export const loadRecords = async (players, signal) =>
  (await query(RECORDS, { players: Number(players) || null }, signal)).records;

/** @type {(records: Best[], players: string) => Child} */
export const recordsView = (records, players) =>
  records.length > 0 &&
  h(
    "section.records",
    { "aria-label": "Records" },
    h("h2", players ? `Records at tables of ${players}` : "Records"),
    h(
      "dl.figures",
      records.map(({ kind, value, player, match }) =>
        figure(titled(kind), counted(value, kind === "FEWEST_TURNS" ? "turn" : "point"), [
          playerLink(player),
          ", ",
          h("a", { href: `#/matches/${match.id}` }, `in the match of ${day(match.endedAt)}`),
        ]),
      ),
    ),
  );
