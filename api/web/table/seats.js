/** Every player's score, dice and cards. */

import { apprentice } from "../art/apprentice.js";
import { cardChip } from "../art/card.js";
import { namedDie } from "../art/die.js";
import { cardOf } from "../client/components.js";
import { h } from "../lib/dom.js";
import { playerLink } from "../shell/parts.js";
import { departureOf } from "./story.js";

const MOST_IN_A_LINE = 9;

/** @param {Scene} scene */
export const seats = (scene) =>
  h(
    "ul.seats",
    { "aria-label": "Players" },
    scene.board.seats.map((each) => seat(scene, each)),
  );

/** @type {(scene: Scene, seat: Seat) => View} */
function seat({ match, board, events, mySeat, absent }, { number, points, dice, cards, hasLeft }) {
  const player = match.players[number];
  const active = board.activeSeat === number;
  const notes = [
    number === mySeat && "you",
    player.isBot && "bot",
    hasLeft ? departureOf(events, number) : absent?.includes(number) && "away",
    active && "on turn",
  ];
  return h(
    `li.seat.panel.seat-${number}`,
    { class: { active, left: hasLeft } },
    apprentice(number, player.isBot),
    h("div.seat-name", playerLink(player), h("small", notes.filter(Boolean).join(" · "))),
    h("div.seat-points", h("b", points), h("small", "points")),
    h(
      "div.seat-dice",
      dice.length > MOST_IN_A_LINE ? heaps(dice) : dice.map(({ color }) => namedDie({ color })),
    ),
    cards.length > 0 &&
      h(
        "div.seat-cards",
        cards.map((card) => cardChip(cardOf(card))),
      ),
  );
}

/** @param {Die[]} dice */
const heaps = (dice) =>
  [...Map.groupBy(dice, ({ color }) => color)].map(([color, { length }]) =>
    h("span.heap", length, namedDie({ color })),
  );
