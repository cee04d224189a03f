/** The two rows of cards, the pile and the Opus Magnum. */

import { marker } from "../art/apprentice.js";
import { cardArt, cardName } from "../art/card.js";
import { sigil } from "../art/sigil.js";
import { cardOf, cards } from "../client/components.js";
import { h } from "../lib/dom.js";
import { counted, percent } from "../lib/words.js";
import { marks } from "./moves.js";

/** @param {Scene} scene */
export function rows(scene) {
  const { board } = scene;
  const width = Math.max(board.topRow.length, board.bottomRow.length, 3);
  return h(
    "section.rows",
    { "aria-label": "Cards", style: { "--width": width } },
    board.isLastTurn
      ? row(scene, "top", "Top row", "can be claimed in a last turn", board.topRow)
      : row({ ...scene, odds: undefined }, "top", "Top row", "coming next", board.topRow),
    row(scene, "bottom", "Bottom row", "can be claimed", board.bottomRow),
    pile(board),
    opusMagnum(scene),
  );
}

/** @type {(scene: Scene, place: string, name: string, hint: string, displayed: DisplayedCard[]) => View} */
const row = (scene, place, name, hint, displayed) =>
  h(
    `div.row.${place}`,
    { role: "group", "aria-label": name },
    h("h2.row-name", name, h("span", ` · ${hint}`)),
    h(
      "div.row-cards",
      displayed.map((each) => slot(scene, each)),
    ),
  );

/** @type {(scene: Scene, displayed: DisplayedCard) => View} */
function slot(scene, { card, markedBy }) {
  const { match, board, turn, odds } = scene;
  const pick = `card ${card.code}`;
  // Odds on a card that another player has reserved would only mislead.
  const chance =
    (markedBy ?? board.activeSeat) === board.activeSeat ? odds?.get(card.code) : undefined;
  const markedFor = markedBy === null ? null : `marked by ${match.players[markedBy].name}`;
  const label = [
    cardName(cardOf(card)),
    markedFor,
    chance !== undefined && `${percent(chance)} chance this turn if you play for it`,
  ]
    .filter(Boolean)
    .join(", ");
  const picked = turn?.choices.picks[0] === pick;
  const offered = turn?.choices.offers(pick);
  const claiming = turn?.choices.has("CLAIM");
  const open = offered || turn?.choices.begins(pick);
  const props = { key: card.code, "data-piece": pick, title: label };
  const content = [
    cardArt(cardOf(card)),
    markedBy !== null && h("span.card-marker", marker(markedBy)),
    chance !== undefined && h("span.card-odds", { "aria-hidden": true }, percent(chance)),
  ];
  if (!turn || !(open || turn.choices.has("BONUS")))
    return h(
      "div.card-frame",
      { ...props, class: marks(scene, card.code), role: "img", "aria-label": label },
      content,
    );
  return h(
    "button.card-frame",
    {
      ...props,
      class: {
        offered: offered && claiming,
        picked,
        ...marks(scene, card.code),
        dimmed: claiming && !offered && !picked,
      },
      "data-pick": open ? pick : null,
      "aria-pressed": picked,
      "aria-disabled": !open,
      onclick: () => (open ? turn.pick(pick) : turn.askWhyNot(`claim ${card.code}`)),
    },
    content,
    h("span.unseen", label),
  );
}

/** @param {Board} board */
const pile = ({ pileSize }) =>
  h(
    "div.pile",
    {
      role: "img",
      "aria-label": `${counted(pileSize, "card")} in the pile`,
      "data-brief": `Pile: ${pileSize}`,
    },
    h("span.row-name", "Pile"),
    h(
      "span.card-frame",
      h("span.card-back", { class: { empty: !pileSize } }, sigil("A0"), h("b", pileSize)),
    ),
  );

/** @param {Scene} scene */
function opusMagnum({ match, board: { opusMagnumSeat: seat } }) {
  const card = /** @type {Card} */ ([...cards.values()].find(({ requirement }) => !requirement));
  const fate =
    seat === null
      ? "goes to the first claim after the pile runs out"
      : `won by ${match.players[seat].name}`;
  const label = `Opus Magnum, ${counted(card.points, "point")}: ${fate}`;
  return h(
    "div.opus",
    {
      role: "img",
      "aria-label": label,
      title: label,
      "data-brief": seat === null ? `Opus Magnum: +${card.points}` : "Last round",
    },
    h("span.row-name", seat === null ? "Finale" : "Last round"),
    h("span.card-frame", cardArt(card), seat !== null && h("span.card-marker", marker(seat))),
  );
}
