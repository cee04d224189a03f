/** Matches, one to a line. */

import { apprentice } from "../art/apprentice.js";
import { h } from "../lib/dom.js";
import { listed } from "../lib/words.js";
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
  const names = listed(match.players.map(({ name }) => name));
  return h(
    "li",
    { key: match.id },
    h(
      "span.company",
      match.players.map(({ isBot }, seat) => apprentice(seat, isBot)),
    ),
    h(
      "div.match-words",
      h(
        "a.player",
        { href: `#/matches/${match.id}` },
        h("bdi", match.title ? `${match.title} – ${names}` : names),
      ),
      h("small", terms(match)),
    ),
    ending,
  );
}
