/** Tournaments, one to a line. */

import { query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { counted, moment, titled } from "../lib/words.js";
import { PLAYER } from "../match/fields.js";
import { moreButton, terms } from "../shell/parts.js";

export const LISTED = `
  id title format status tableSize rules length rated turnSeconds private playerCount startsAt
  organizer { ${PLAYER} }
`;
const PAGE = `query($status: TournamentStatus, $playerId: ID, $after: String) {
  tournaments(status: $status, playerId: $playerId, first: 10, after: $after) {
    nodes { ${LISTED} } ${PAGE_INFO}
  }
}`;

/** @type {(filter: object, signal: AbortSignal) => Promise<Pages<ListedTournament>>} */
export const loadTournaments = (filter, signal) =>
  new Pages(async (after) => (await query(PAGE, { ...filter, after }, signal)).tournaments).open();

/** @param {{title: string | null, organizer: {name: string}}} tournament */
export const nameOf = ({ title, organizer }) => title ?? `${organizer.name}’s tournament`;

/** @param {ListedTournament} tournament */
export const termsOf = (tournament) =>
  [
    titled(tournament.format),
    tournament.tableSize > 2 && `tables of ${tournament.tableSize}`,
    terms(tournament),
    tournament.private && "private",
  ]
    .filter(Boolean)
    .join("\u00a0· ");

/** @type {(heading: string, pages: Pages<ListedTournament>, ifNone?: string) => Child} */
export const tournamentSheet = (heading, pages, ifNone) =>
  Boolean(pages.nodes.length || ifNone) &&
  h(
    "section.panel.sheet",
    { key: heading, "aria-label": heading },
    h("h2", heading),
    pages.nodes.length ? h("ul.match-list", pages.nodes.map(line)) : h("p.aside", ifNone),
    moreButton(pages),
  );

/** @param {ListedTournament} tournament */
function line(tournament) {
  const { id, status, startsAt, playerCount } = tournament;
  return h(
    "li",
    { key: id },
    h(
      "div.match-words",
      h("a.player", { href: `#/tournaments/${id}` }, h("bdi", nameOf(tournament))),
      h("small", termsOf(tournament)),
    ),
    h(
      "div.match-ending",
      h(
        "span.result",
        h("b", counted(playerCount, "player")),
        h("small", status === "OPEN" && startsAt ? moment(startsAt) : status.toLowerCase()),
      ),
    ),
  );
}
