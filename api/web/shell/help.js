/** A short how-to-play. */

import { namedCard } from "../art/card.js";
import { namedDie } from "../art/die.js";
import { cards } from "../client/components.js";
import { h } from "../lib/dom.js";
import { closeDialog, openDialog } from "./dialog.js";

const TURN = [
  ["Prepare", "If you like, pick a card, to reserve or replace it. Or just roll."],
  [
    "Roll",
    "Keep at least one die in your tray, then roll the rest. Go on until nothing is left to roll.",
  ],
  [
    "Claim",
    "If your tray has what a bottom-row card shows, take it, and move a top-row card down. If not, take one more die of any colour.",
  ],
  [
    "Tidy up",
    "After a claim, return dice until you have five. You may end a turn with up to five white dice and four of each other colour.",
  ],
];

const OPTIONS = [
  [
    "Reserving",
    "Before you roll, put your one marker on any card without one. Nobody else can claim or replace that card.",
  ],
  [
    "Replacing",
    "Or else take a card of the top row out of the game, for the next of the pile. That brings the end nearer.",
  ],
  [
    "Exchanging",
    "Before you end your turn, you may give any coloured die for a white one, as often as you like.",
  ],
  [
    "Running out of time",
    "The clock covers your whole turn. If it runs out, you are out of the match, and rank below all who stay. In a rated match that costs rating, unless you never moved.",
  ],
];

const FACES = [
  ["WHITE", "SWAP", "Swap", "Change this die for one of another colour."],
  ["GREEN", "REROLL", "Reroll", "Throw one die of your hand again."],
  ["PURPLE", "ADJUST", "Adjust", "Turn a die of your hand to any side. This one goes to the tray."],
  ["GREEN", "TRADE", "2-for-1", "Keep it, and trade it for two dice at the end of your turn."],
  [
    "BLUE",
    "SKULL",
    "Skull",
    "Goes straight to the tray. It counts only for “of a kind”, with other skulls.",
  ],
];

export const showHelp = () =>
  openDialog("How to play", () =>
    h(
      "div.help",
      h(
        "div.help-aim",
        h(
          "p",
          "You are a wizard’s apprentice, and every card is a spell to learn. Roll what a card shows to win its points: those very numbers, that many equal dice (=), or at least that sum. White dice reach only 4, so spend your first turns collecting the colours that a card needs.",
        ),
        ["A3", "A9", "A10"].map((code) => cards.get(code)).map((card) => card && namedCard(card)),
      ),
      h("p", h("a", { href: "#/cards", onclick: closeDialog }, "See all the cards")),
      h("h3", "A turn"),
      h(
        "ol.help-turn",
        TURN.map(([name, text]) => h("li", h("b", name), text)),
      ),
      h("h3", "Good to know"),
      h(
        "ul.help-faces",
        OPTIONS.map(([name, text]) => h("li", h("span", h("b", name), text))),
      ),
      h("h3", "Special sides"),
      h(
        "ul.help-faces",
        FACES.map(([color, face, name, text]) =>
          h("li", namedDie({ color, face }), h("span", h("b", name), text)),
        ),
      ),
      h("h3", "The end"),
      h(
        "p",
        "Once the pile is empty, the next claim also wins the Opus Magnum. Everyone else gets one last turn, in which both rows can be claimed. Most points wins; then most dice.",
      ),
      h("h3", "Odds"),
      h(
        "p",
        "In unrated matches, the percentage on a card is your chance to make it in this turn if you play for it alone. It can be an estimate.",
      ),
      h("h3", "Two rule sets"),
      h(
        "p",
        "Under the standard rules a swapped die waits for your next turn, and there is no 2-for-1 after a claim. Under the designer’s rules it joins your next roll, a swap earns that roll, a skull stays in your hand until you change or keep it, a 2-for-1 is always allowed, and a row has one card more than there are players.",
      ),
      h("button.button.primary", { onclick: closeDialog }, "Got it"),
    ),
  );
