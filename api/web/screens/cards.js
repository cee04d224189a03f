/** Every card, and what has become of it on this server. */

import { namedCard } from "../art/card.js";
import { cards } from "../client/components.js";
import { query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { duration, percent } from "../lib/words.js";
import { figure, meter } from "../shell/parts.js";

const STATISTICS = `{
  statistics {
    matches averageTurns averageSeconds
    cards { card { code } displayed claimed marked removed averageTurnsDisplayed }
  }
  duels: statistics(playerCount: 2) { turnOrders { turnOrder winRate } }
}`;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function cardsScreen({ signal }) {
  const { statistics, duels } = await query(STATISTICS, {}, signal);
  const fates = new Map(statistics.cards.map((/** @type {any} */ fate) => [fate.card.code, fate]));
  const levels = Map.groupBy(cards.values(), ({ level, requirement }) =>
    requirement ? `Level ${level}` : "The finale",
  );
  const first = duels.turnOrders.find((/** @type {any} */ { turnOrder }) => turnOrder === 1);
  const page = h(
    "div.page",
    h("h1", "The book of spells"),
    h(
      "dl.figures",
      figure("Finished matches", statistics.matches.toLocaleString("en")),
      figure("Turns a match", statistics.averageTurns?.toFixed(1)),
      figure(
        "Time a match",
        statistics.averageSeconds && duration(Math.round(statistics.averageSeconds)),
      ),
      figure("First of two players wins", first && percent(first.winRate)),
    ),
    [...levels].map(([name, inLevel]) =>
      h(
        "section",
        h("h2", name),
        h(
          "ul.spellbook",
          inLevel.map((card) =>
            card.requirement ? entry(card, fates.get(card.code)) : finale(card),
          ),
        ),
      ),
    ),
  );
  return { title: () => "Cards", view: () => page };
}

/** @type {(card: Card, fate: any) => View} */
function entry(card, { displayed, claimed, marked, removed, averageTurnsDisplayed }) {
  const counts = {
    Shown: displayed,
    Reserved: marked,
    Replaced: removed,
    "Turns on view": averageTurnsDisplayed?.toFixed(1),
  };
  return h(
    "li",
    namedCard(card),
    displayed
      ? [
          meter(claimed / displayed, `${percent(claimed / displayed)} claimed`),
          h(
            "dl",
            Object.entries(counts).map(([name, count]) => [h("dt", name), h("dd", count)]),
          ),
        ]
      : h("small", "Not seen yet"),
  );
}

/** @param {Card} card */
const finale = (card) =>
  h(
    "li",
    namedCard(card),
    h("small", "It goes to the first claim after the pile has run out, and begins the last round."),
  );
