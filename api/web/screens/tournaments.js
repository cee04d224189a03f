/** The tournaments: the player's own, and everyone's by their stage. */

import { asPlayer } from "../account/signing-in.js";
import { icon } from "../art/icons.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { arrangeTable } from "../lobby/arranging.js";
import { createTournament } from "../tournaments/creating.js";
import { loadTournaments, tournamentSheet } from "../tournaments/list.js";

/** @type {(visit: Visit) => Promise<Shown>} */
export async function tournamentsScreen({ signal }) {
  const player = me();
  const [own, open, playing, finished] = await Promise.all([
    player && loadTournaments({ playerId: player.id }, signal),
    loadTournaments({ status: "OPEN" }, signal),
    loadTournaments({ status: "PLAYING" }, signal),
    loadTournaments({ status: "FINISHED" }, signal),
  ]);
  const view = () =>
    h(
      "div.page",
      h(
        "div.page-head",
        h("h1", "Tournaments"),
        h(
          "div.buttons",
          h(
            "button.button.primary",
            { onclick: asPlayer(createTournament) },
            icon("plus"),
            "Create a tournament",
          ),
          h("button.button", { onclick: asPlayer(arrangeTable) }, "Arrange a table"),
        ),
      ),
      own && tournamentSheet("My tournaments", own),
      tournamentSheet("Open for entries", open, "None just now. Anyone can create one."),
      tournamentSheet("Under way", playing),
      tournamentSheet("Finished", finished),
    );
  return { title: () => "Tournaments", view };
}
