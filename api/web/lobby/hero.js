/** The top of the home screen. */

import { asPlayer } from "../account/signing-in.js";
import { cardArt } from "../art/card.js";
import { dieArt } from "../art/die.js";
import { icon } from "../art/icons.js";
import { sigil } from "../art/sigil.js";
import { cardOf } from "../client/components.js";
import { h } from "../lib/dom.js";
import { quickMatch } from "../mine/quick-match.js";
import { segments } from "../shell/forms.js";
import { showHelp } from "../shell/help.js";
import { prefer, preferences } from "../shell/preferences.js";
import { BOT_LEVELS, createTable, playBot } from "./starting.js";

const DICE = [
  ["YELLOW", "FIVE"],
  ["GREEN", "SEVEN"],
  ["PINK", "SIX"],
  ["PURPLE", "ADJUST"],
  ["BLUE", "TWO"],
  ["ORANGE", "FOUR"],
  ["WHITE", "THREE"],
];

export const hero = () =>
  h(
    "section.hero",
    h(
      "div.hero-words",
      h("h1", "Roll the dice.", h("br"), h("em", "Learn the spell.")),
      h(
        "p",
        "Two to four wizard’s apprentices gather dice of seven colours and race for the Opus Magnum. Anyone can check every throw. ",
        h("button.link", { onclick: showHelp }, "How to play"),
      ),
      h(
        "div.bot-start.panel",
        h("button.button.primary", { onclick: asPlayer(playBot) }, icon("play"), "Play a bot"),
        segments("The bot’s strength", "level", BOT_LEVELS, preferences.botLevel, (botLevel) =>
          prefer({ botLevel }),
        ),
      ),
      h(
        "div.buttons",
        h("button.button", { onclick: asPlayer(quickMatch) }, icon("bolt"), "Quick match"),
        h("button.button", { onclick: asPlayer(createTable) }, icon("plus"), "Create a table"),
        h("a.button", { href: "#/tournaments" }, icon("crown"), "Tournaments"),
      ),
    ),
    h(
      "div.hero-art",
      { "aria-hidden": true },
      sigil("C7"),
      h(
        "div.fan",
        ["A3", "C1", "B2"].map((code) => h("span.card-frame", cardArt(cardOf({ code })))),
      ),
      DICE.map(([color, face], place) =>
        h("span.orbiting", { style: { "--place": place } }, dieArt(color, face)),
      ),
    ),
  );
