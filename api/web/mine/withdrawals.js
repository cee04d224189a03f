/** The running tournaments that have withdrawn the player for missing a match. */

import { command, query, randomText } from "../client/http.js";
import { me, sessionEvents } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { sleep } from "../lib/time.js";
import { attempt, notify } from "../shell/notices.js";
import { nameOf } from "../tournaments/list.js";
import { myMatchEvents, stageOf } from "./my-matches.js";

const LOOK_AGAIN_AFTER = 8000;
/** A tournament hears of a timeout a moment after the match's players do. */
const LOOKS_AFTER_A_MATCH = [500, 1000, 3000];

const RUNNING = `query($me: ID!) {
  tournaments(playerId: $me, status: PLAYING, first: 50) {
    nodes { id title organizer { name } standing { status missedMatchId } }
  }
}`;

/** @type {Withdrawal[]} */
let known = [];
let timer = 0;

export const myWithdrawals = () => known;

export async function lookForWithdrawals() {
  const player = me();
  /** @type {Withdrawal[]} */
  const running = player
    ? await query(RUNNING, { me: player.id }).then(
        ({ tournaments }) => tournaments.nodes,
        () => known,
      )
    : [];
  if (me()?.id !== player?.id) return;
  known = running.filter(
    ({ standing }) => standing?.status === "WITHDRAWN" && standing.missedMatchId,
  );
  clearTimeout(timer);
  if (known.length) timer = setTimeout(lookForWithdrawals, LOOK_AGAIN_AFTER);
  redraw();
}

/** @param {Withdrawal} tournament */
export const withdrawalWords = (tournament) => [
  "You missed your first turn, and are withdrawn from ",
  h("a", { href: `#/tournaments/${tournament.id}` }, h("bdi", nameOf(tournament))),
  ".",
];

/** @param {Withdrawal} tournament */
export const withdrawalNote = (tournament) =>
  h(
    "p.withdrawal",
    { key: tournament.id, role: "status" },
    h("span", withdrawalWords(tournament)),
    comeBackButton(tournament),
  );

/** @param {{id: string}} match The note for the screen of the match that was missed. */
export const withdrawalAt = ({ id }) =>
  known.filter(({ standing }) => standing?.missedMatchId === id).map(withdrawalNote);

/** @param {Withdrawal} tournament */
export function comeBackButton({ id }) {
  const comeBack = attempt(async () => {
    const input = { tournamentId: id, entropy: randomText() };
    await command("joinTournament", input, "").finally(lookForWithdrawals);
    notify("You are back, from the next round on.");
  });
  return h("button.button.small.primary", { onclick: comeBack }, "Come back");
}

myMatchEvents.addEventListener("change", async (event) => {
  const { match, before } = /** @type {import("./my-matches.js").MatchChange} */ (event).detail;
  const isOut = (/** @type {OwnMatch} */ each) => ["left", "ended"].includes(stageOf(each) ?? "");
  if (!match.tournament || !before || isOut(before) || !isOut(match)) return;
  for (const wait of LOOKS_AFTER_A_MATCH) {
    await sleep(wait);
    await lookForWithdrawals();
  }
});

sessionEvents.addEventListener("change", () => {
  known = [];
  lookForWithdrawals();
});
