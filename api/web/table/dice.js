/** The hand and the tray of the player on turn. */

import { dieArt, dieName, numberOn } from "../art/die.js";
import { h } from "../lib/dom.js";
import { marks } from "./moves.js";

const ACTIONS = {
  SWAP: "Swap",
  REROLL: "Reroll",
  ADJUST: "Adjust",
  TRADE: "Trade",
};

/** @param {Scene} scene */
export function dice(scene) {
  const { board } = scene;
  const owned = board.activeSeat === null ? [] : board.seats[board.activeSeat].dice;
  const tray = owned.filter(({ status }) => status === "IN_TRAY");
  const hand = owned.filter(({ status }) => status !== "IN_TRAY");
  const sum = tray.reduce((total, { face }) => total + numberOn(face ?? ""), 0);
  tray.sort((one, other) => (numberOn(one.face ?? "") || 8) - (numberOn(other.face ?? "") || 8));
  return h(
    "div.zones",
    {
      style: { "--dice": owned.length },
      class: { unrolled: Boolean(scene.turn) && board.phase === "PREPARING" },
    },
    zone(scene, "Hand", "", hand),
    zone(scene, "Tray", sum ? `sum ${sum}` : "kept dice go here", tray),
  );
}

/** @type {(scene: Scene, name: string, note: string, held: Die[]) => View} */
const zone = (scene, name, note, held) =>
  h(
    `div.zone.${name.toLowerCase()}`,
    {
      role: "group",
      "aria-label": name,
      class: marks(scene, name.toUpperCase()),
      style: { "--held": held.length },
    },
    h("h3.zone-name", name, note && h("span", ` · ${note}`)),
    h(
      "div.zone-dice",
      held.map((die, place) => slot(scene, die, place)),
    ),
  );

/** @type {(scene: Scene, die: Die, place: number) => View} */
function slot(scene, die, place) {
  const { board, turn, thrown } = scene;
  const spent = die.status === "SPENT";
  const name = `${dieName(die)}${spent ? ", used" : ""}`;
  const isNew = !die.face && board.seats[board.activeSeat ?? 0].dice.some(({ face }) => face);
  const note = (spent && "used") || (isNew && "new");
  const tumbling = thrown.includes(die.code);
  // A new key makes a new element, which starts the animation again.
  const art = h(
    "span.throw",
    {
      key: tumbling ? board.version : "",
      class: { tumbling },
      style: { "--place": place },
    },
    dieArt(die.color, die.face),
  );
  return h(
    "div.slot",
    {
      key: die.code,
      "data-piece": `die ${die.code}`,
      class: { idle: !die.face, ...marks(scene, die.code) },
    },
    (turn && button(turn, die, name, art)) ||
      h("span.held", { role: "img", "aria-label": name, title: name }, art),
    (turn && actions(turn, die)) || (note && h("small.slot-note", { "aria-hidden": true }, note)),
  );
}

/** @type {(turn: Turn, die: Die, name: string, art: View) => View | false} */
function button(turn, { code }, name, art) {
  const { choices } = turn;
  const pick = `die ${code}`;
  const props = { "aria-label": name, title: name };
  if (choices.offers(pick)) {
    return h(
      "button.held.offered",
      { ...props, "data-pick": pick, onclick: () => turn.pick(pick) },
      art,
    );
  }
  if (choices.picks.length || !choices.canToggle(code)) {
    return choices.picks.includes(pick) && h("span.held.picked", { ...props, role: "img" }, art);
  }
  const picked = choices.selected.has(code);
  return h(
    "button.held",
    {
      ...props,
      class: { picked },
      "data-die": code,
      "aria-pressed": picked,
      onclick: () => turn.toggle(code),
    },
    art,
  );
}

/** @type {(turn: Turn, die: Die) => View[] | false} */
function actions(turn, die) {
  const buttons = Object.entries(ACTIONS).flatMap(([kind, label]) => {
    const pick = `${kind} ${die.code}`;
    if (!turn.choices.begins(pick)) return [];
    const props = {
      key: kind,
      "data-pick": pick,
      "aria-label": `${label}: ${dieName(die)}`,
      "aria-pressed": turn.choices.picks[0] === pick,
      onclick: () => turn.pick(pick),
    };
    return [h("button.die-action", props, label)];
  });
  return buttons.length > 0 && buttons;
}
