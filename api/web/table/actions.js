/** The buttons under the dice. */

import { spellName } from "../art/card.js";
import { dieArt, faceName } from "../art/die.js";
import { h } from "../lib/dom.js";
import { counted, titled } from "../lib/words.js";
import { cardsToKeepFor, reservedCard, skullsInHand } from "./prompt.js";
import { sides } from "./supply.js";

/** @type {(turn: Turn, board: Board) => Child} */
export function actions(turn, board) {
  const { choices } = turn;
  /** @type {(pick: string, label: string, style?: string) => Child} */
  const offer = (pick, label, style = "") =>
    choices.offers(pick) &&
    h(
      `button.button${style}`,
      { key: pick, "data-pick": pick, onclick: () => turn.pick(pick) },
      label,
    );
  const gathering = !choices.picks.length && choices.selected.size > 0;
  const isSettled =
    choices.has("KEEP") && (!board.cardsInReach.length || board.cardsShowing.length > 0);
  return h(
    "div.moves",
    !choices.picks.length && choices.has("KEEP") && keeping(turn, board),
    !choices.picks.length && choices.has("RETURN") && returning(turn, board),
    !gathering &&
      offer("ROLL", choices.has("KEEP") ? "Roll again" : "Roll", isSettled ? "" : ".primary"),
    offer(
      "MARK",
      reservedCard(board) ? "Move my marker here" : "Reserve it with my marker",
      ".primary",
    ),
    offer("REMOVE", "Replace it from the pile"),
    offer("BONUS", choices.has("CLAIM") ? "Take a die instead" : "Go on without a die"),
    colors(turn),
    faces(turn, board),
    offer("EXCHANGE", "Exchange a die for white"),
    offer("END", "End turn", ".primary"),
    (gathering || choices.picks.length > 0) &&
      h("button.button.quiet", { key: "cancel", onclick: () => turn.cancel() }, "Cancel"),
    !gathering &&
      !choices.picks.length &&
      turn.staged.length > 0 &&
      h("button.button.quiet", { key: "undo", onclick: () => turn.undo() }, "Undo"),
  );
}

/** @type {(turn: Turn, board: Board) => Child} */
function keeping(turn, board) {
  const { selected, selectable } = turn.choices;
  /** @type {(words: string, primary: boolean) => View} */
  const keepAll = (words, primary) =>
    h(
      "button.button",
      { key: "all", class: { primary }, onclick: () => turn.keep(selectable) },
      words,
    );
  if (selected.size === selectable.length) return keepAll("Keep all", true);
  if (selected.size) {
    const canRollOn = skullsInHand(board).every((die) => selected.has(die));
    return [
      canRollOn &&
        h(
          "button.button.primary",
          { key: "on", onclick: () => turn.keepAndRoll([...selected]) },
          `Keep ${selected.size} and roll`,
        ),
      h(
        "button.button",
        { key: "some", class: { primary: !canRollOn }, onclick: () => turn.keep([...selected]) },
        `Keep ${selected.size}`,
      ),
    ];
  }
  const early = { key: "early", "aria-disabled": true, onclick: () => turn.askWhyNot("roll") };
  if (!board.cardsInReach.length) return keepAll("Keep all and take a die", true);
  const [best] = cardsToKeepFor(board);
  return [
    best &&
      h(
        "button.button.primary",
        { key: "card", onclick: () => turn.keep(best.dice) },
        `Keep the dice for ${spellName(best.card.code)}`,
      ),
    keepAll("Keep all", !best && board.cardsShowing.length > 0),
    !best && !turn.choices.has("ROLL") && h("button.button", early, "Roll again"),
  ];
}

/** @type {(turn: Turn, board: Board) => Child} */
function returning(turn, { phase }) {
  const { selected, selectable, mustGo, isPickingSurvivors } = turn.choices;
  const staying = selectable.length - mustGo;
  const going = selectable.filter((die) => selected.has(die) !== isPickingSurvivors);
  const isReady = isPickingSurvivors ? selected.size === staying : selected.size > 0;
  const words = isPickingSurvivors
    ? `Keep these ${staying}`
    : `Return ${counted(selected.size || mustGo, "die", "dice")}`;
  return [
    h(
      "button.button.primary",
      { key: "return", disabled: !isReady, onclick: () => turn.giveBack(going) },
      words,
    ),
    phase === "REDUCING" &&
      mustGo > staying &&
      h(
        "button.button",
        { key: "switch", onclick: () => turn.switchWhatIsPicked() },
        isPickingSurvivors ? `Pick the ${mustGo} that go` : `Pick the ${staying} that stay`,
      ),
  ];
}

/** @param {Turn} turn */
function colors(turn) {
  const offered = turn.choices.offered("color");
  const choice = (/** @type {string} */ color) =>
    h(
      "button.button.color-choice",
      { key: color, "data-pick": `color ${color}`, onclick: () => turn.pick(`color ${color}`) },
      dieArt(color),
      titled(color),
      sides(color),
    );
  return offered.length > 0 && h("div.color-choices", offered.map(choice));
}

/** @type {(turn: Turn, board: Board) => Child} */
function faces(turn, board) {
  const target = board.seats
    .flatMap((seat) => seat.dice)
    .find(({ code }) => turn.choices.picks.includes(`die ${code}`));
  return turn.choices.offered("face").map((face) =>
    h(
      "button.face-choice.offered",
      {
        key: face,
        "data-pick": `face ${face}`,
        "aria-label": faceName(face),
        title: faceName(face),
        onclick: () => turn.pick(`face ${face}`),
      },
      dieArt(target?.color ?? "WHITE", face),
    ),
  );
}
