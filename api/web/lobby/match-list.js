/** Matches, one to a line. */

import { apprentice } from "../art/apprentice.js";
import { h } from "../lib/dom.js";
import { counted, day, listed, ordinal } from "../lib/words.js";
import { terms } from "../shell/parts.js";

/**
 * @param {ListedMatch[]} matches
 * @param {string} ifNone
 * @param {(match: ListedMatch) => Child} ending What stands at the end of a line.
 */
export const matchList = (matches, ifNone, ending) =>
  matches.length
    ? h(
        "ul.match-list",
        matches.map((match) => line(match, ending(match))),
      )
    : h("p.aside", ifNone);

/** @type {(match: ListedMatch, ending: Child) => View} */
function line(match, ending) {
  const { rematchOf, reservedFor, round } = /** @type {Partial<OwnMatch>} */ (match);
  const players = reservedFor?.length ? reservedFor : match.players;
  const names = listed(players.map(({ name }) => name));
  const title = match.title || (rematchOf && "Rematch") || (round && `Round ${round}`);
  return h(
    "li",
    { key: match.id },
    h(
      "span.company",
      players.map(({ isBot }, seat) => apprentice(seat, isBot)),
    ),
    h(
      "div.match-words",
      h(
        "a.player",
        { href: `#/matches/${match.id}` },
        h("bdi", title ? `${title} – ${names}` : names),
      ),
      h("small", terms(match)),
    ),
    h("div.match-ending", ending),
  );
}

/** @type {(match: ListedMatch, seat: number | null) => Child} How a finished match went for one seat. */
export function result({ standings, endedAt, isVoid }, seat) {
  const own = standings?.find((standing) => standing.seat === seat);
  return (
    own &&
    h(
      "span.result",
      h(
        "b",
        { class: { up: own.rank === 1 } },
        `${ordinal(own.rank)} · ${counted(own.points, "point")}`,
      ),
      h("small", isVoid && "void · ", day(endedAt ?? "")),
    )
  );
}
