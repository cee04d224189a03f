/** How two players have done against each other, with their matches. */

import { query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { matchList, result } from "../lobby/match-list.js";
import { PLAYER, SUMMARY } from "../match/fields.js";
import { figure, moreButton, playerLink } from "../shell/parts.js";

const PAIR = `query($id: ID!, $other: ID!) {
  player(id: $id) { ${PLAYER} headToHead(opponentId: $other) { wins losses draws } }
  opponent: player(id: $other) { ${PLAYER} }
}`;
const MATCHES = `query($id: ID!, $other: ID!, $after: String) {
  matches(playerId: $id, opponentId: $other, status: FINISHED, first: 20, after: $after) {
    nodes { ${SUMMARY} isVoid standings { seat rank points } }
    ${PAGE_INFO}
  }
}`;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function headToHeadScreen({ params: [id, other], memory, signal }) {
  const { player, opponent } = await query(PAIR, { id, other }, signal);
  if (!player || !opponent) throw new Error("There is no such player.");
  /** @type {Pages<ListedMatch>} */
  const matches = new Pages(
    async (after) => (await query(MATCHES, { id, other, after }, signal)).matches,
    memory,
  );
  await matches.open();
  const { wins, losses, draws } = player.headToHead;

  const view = () =>
    h(
      "div.page",
      h("h1", playerLink(player), " against ", playerLink(opponent)),
      h("dl.figures", figure("Ahead", wins), figure("Behind", losses), figure("Level", draws)),
      h(
        "section.panel.sheet",
        h("h2", "Matches"),
        matchList(matches.nodes, "They have not finished a match together.", (match) =>
          result(
            match,
            match.players.findIndex((each) => each.id === player.id),
          ),
        ),
        moreButton(matches),
        h("p.aside", "Void matches and unrated private ones are not in the figures."),
      ),
    );
  return { title: () => `${player.name} against ${opponent.name}`, view };
}
