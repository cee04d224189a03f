/** The match so far, turn by turn. */

import { marker } from "../art/apprentice.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { illustrated, isRoutine } from "./story.js";

const TURNS_AT_A_TIME = 6;

/** @type {WeakMap<LoggedEvent[], number>} How many turns of each log the reader has asked for. */
const lengths = new WeakMap();

/** @param {Scene} scene The chat, if there is one, shares the log's place. */
export function log(scene) {
  const chat = scene.chat?.isAvailable ? scene.chat : null;
  return h(
    "section.log.panel",
    chat ? switcher(chat) : h("h2.panel-title", "Log"),
    chat?.isChosen ? chat.view() : story(scene),
  );
}

/** @param {Chat} chat */
const switcher = (chat) =>
  h(
    "div.panel-title.switcher",
    [false, true].map((isChat) =>
      h(
        "button",
        {
          "aria-pressed": chat.isChosen === isChat,
          class: { unread: isChat && chat.unread > 0 },
          onclick: () => chat.choose(isChat),
        },
        isChat ? `Chat${chat.unread ? ` (${chat.unread})` : ""}` : "Log",
      ),
    ),
  );

/** @param {Scene} scene */
function story({ match, board, events }) {
  const turns = byTurn(events.slice(0, board.version));
  const length = lengths.get(events) ?? TURNS_AT_A_TIME;
  const showMore = () => {
    lengths.set(events, length + 3 * TURNS_AT_A_TIME);
    redraw();
  };
  return h(
    "div.log-window",
    { tabindex: 0, role: "group", "aria-label": "Log" },
    h(
      "div",
      turns.length > length && h("button.link", { onclick: showMore }, "Show earlier turns"),
      turns.slice(-length).map((turn) => chapter(turn, match.players)),
    ),
  );
}

/** @param {LoggedEvent[]} events Each turn begins with its TurnStarted. Keeps in a row become one. */
function byTurn(events) {
  /** @type {LoggedEvent[][]} */
  const turns = [];
  for (const event of events.filter((each) => !isRoutine(each))) {
    if (event.type === "TurnStarted") turns.push([]);
    const turn = turns.at(-1) ?? [];
    const last = turn.at(-1);
    const repeats = last?.type === event.type && last.cause === event.cause;
    if (repeats && ["DiceKept", "DiceReturned"].includes(event.type)) {
      turn[turn.length - 1] = { ...last, dice: [...last.dice, ...event.dice] };
    } else turn.push(event);
  }
  return turns;
}

/** @type {(turn: LoggedEvent[], players: Player[]) => View} */
const chapter = ([{ seat, turn, version }, ...events], players) =>
  h(
    `div.chapter.seat-${seat}`,
    { key: version },
    h("h3", marker(seat), h("bdi", players[seat].name), h("small", `turn ${turn}`)),
    h(
      "ol",
      events.map((event) =>
        h("li", { class: { feat: event.points > 0 } }, illustrated(event, players)),
      ),
    ),
  );
