/** The lobby: ways into a match, the player's own matches, and other people's. */

import { asPlayer } from "../account/signing-in.js";
import { command, query, randomText } from "../client/http.js";
import { me, sessionEvents } from "../client/session.js";
import { subscribe } from "../client/socket.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { hero } from "../lobby/hero.js";
import { matchList } from "../lobby/match-list.js";
import { SUMMARY } from "../match/fields.js";
import { newsEvents } from "../shell/news.js";
import { go } from "../shell/router.js";

const LOBBIES = `(first: 20, filter: { hasFreeSeat: true }) { nodes { ${SUMMARY} } }`;
const LISTS = `query($known: Boolean!) {
  lobbies${LOBBIES}
  mine: myActiveMatches(first: 50) @include(if: $known) { nodes { ${SUMMARY} board { activeSeat turn } } }
  playing: matches(status: PLAYING, first: 5) { nodes { ${SUMMARY} } }
  finished: matches(status: FINISHED, first: 5) { nodes { ${SUMMARY} } }
}`;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function homeScreen({ signal, fail }) {
  /** @type {Record<string, {nodes: ListedMatch[]}>} */
  let lists;
  let timer = 0;
  const load = async () => {
    lists = await query(LISTS, { known: me() !== null }, signal);
    redraw();
  };
  const loadSoon = () => {
    clearTimeout(timer); // news comes in bursts
    timer = setTimeout(() => signal.aborted || load().catch(fail), 200);
  };
  await load();
  newsEvents.addEventListener("news", loadSoon, { signal });
  sessionEvents.addEventListener("change", loadSoon, { signal });
  const next = (/** @type {{nodes: ListedMatch[]}} */ lobbies) => {
    lists.lobbies = lobbies;
    redraw();
  };
  subscribe({ document: `subscription { lobbyUpdates${LOBBIES} }`, next, failed: fail }, signal);
  return { title: () => "", view: () => view(lists) };
}

/** @param {Record<string, {nodes: ListedMatch[]}>} lists */
function view({ lobbies, mine, playing, finished }) {
  const others = (/** @type {ListedMatch[]} */ matches) =>
    matches.filter(({ players }) => !players.some(({ id }) => id === me()?.id));
  return h(
    "div.page",
    hero(),
    mine?.nodes.length > 0 && sheet("My matches", matchList(mine.nodes, "", resumeButton)),
    h(
      "div.columns",
      sheet(
        "Open tables",
        matchList(
          others(lobbies.nodes),
          "Nobody is waiting just now. Open a table, or play a bot.",
          joinButton,
        ),
      ),
      sheet(
        "Watch",
        matchList(
          [...others(playing.nodes), ...finished.nodes].slice(0, 5),
          "No match has been played here yet.",
          watchButton,
        ),
      ),
    ),
  );
}

/** @type {(title: string, content: Child) => View} */
const sheet = (title, content) =>
  h("section.panel.sheet", { key: title, "aria-label": title }, h("h2", title), content);

/** @param {ListedMatch} match */
function resumeButton({ id, board, players }) {
  const mine = board && players[board.activeSeat ?? -1]?.id === me()?.id;
  const label = board ? `Turn ${board.turn}` : "Waiting";
  return h(
    "a.button.small",
    { href: `#/matches/${id}`, class: { primary: mine } },
    mine ? "Your turn" : label,
  );
}

/** @param {ListedMatch} match */
function joinButton({ id, players, maxPlayers }) {
  const join = asPlayer(async () => {
    await command("joinMatch", { matchId: id, entropy: randomText() });
    go(`matches/${id}`);
  });
  return [
    h("span.tag", `${players.length} of ${maxPlayers}`),
    h("button.button.small.primary", { onclick: join }, "Join"),
  ];
}

/** @param {ListedMatch} match */
const watchButton = ({ id, endedAt }) =>
  h(
    "a.button.small",
    { href: `#/matches/${id}${endedAt ? "/replay" : ""}` },
    endedAt ? "Replay" : "Watch live",
  );
