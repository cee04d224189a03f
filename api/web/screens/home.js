/** The lobby: ways into a match, the player's own matches, and other people's. */

import { asPlayer } from "../account/signing-in.js";
import { whenAmended } from "../client/amendments.js";
import { isCutOff } from "../client/connection.js";
import { command, query, randomText } from "../client/http.js";
import { me } from "../client/session.js";
import { subscribe } from "../client/subscriptions.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { hero } from "../lobby/hero.js";
import { matchList } from "../lobby/match-list.js";
import { SUMMARY } from "../match/fields.js";
import { myMatchList } from "../mine/list.js";
import { myMatchesLoaded } from "../mine/my-matches.js";
import { go } from "../shell/router.js";

const RELOAD_EVERY = 8000;
const LOBBIES = `(first: 20, filter: { hasFreeSeat: true }) { nodes { ${SUMMARY} } }`;
const LISTS = `{
  lobbies${LOBBIES}
  playing: matches(status: PLAYING, first: 5) { nodes { ${SUMMARY} } }
  finished: matches(status: FINISHED, private: false, first: 5) { nodes { ${SUMMARY} } }
}`;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function homeScreen({ signal, fail }) {
  const [lists] = await Promise.all([query(LISTS, {}, signal), myMatchesLoaded()]);
  const next = (/** @type {{nodes: ListedMatch[]}} */ lobbies) => {
    lists.lobbies = lobbies;
    redraw();
  };
  subscribe({ document: `subscription { lobbyUpdates${LOBBIES} }`, next, failed: fail }, signal);
  async function reload() {
    Object.assign(lists, await query(LISTS, {}, signal));
    redraw();
  }
  whenAmended(() => lists, reload, signal);
  // No subscription tells of the matches that end. One that fails leaves the lists as they are.
  const timer = setInterval(
    () => document.hidden || isCutOff() || reload().catch(() => {}),
    RELOAD_EVERY,
  );
  signal.addEventListener("abort", () => clearInterval(timer));
  return { title: () => "", view: () => view(lists), shows: () => scrollY < innerHeight / 4 };
}

/** @param {Record<string, {nodes: ListedMatch[]}>} lists */
function view({ lobbies, playing, finished }) {
  const others = (/** @type {ListedMatch[]} */ matches) =>
    matches.filter(({ players }) => !players.some(({ id }) => id === me()?.id));
  return h(
    "div.page",
    myMatchList(),
    hero(),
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
