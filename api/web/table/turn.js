/**
 * The player's own turn: what they have picked, and the moves that they can still undo. Those are
 * staged, and sent together with the next throw, draw or end of the turn.
 */

import { redraw, redrawGliding } from "../lib/redraw.js";
import { recallEntry, rememberEntry } from "../lib/storage.js";
import { Choices } from "./choices.js";

/** The server takes 50 moves at a time, and “Keep and roll” adds two. */
const MOST_STAGED = 48;

export class Turn {
  choices = new Choices([], 0);
  /** @type {Error | null} Why the last move failed. */
  complaint = null;
  /** @type {Board | null} As the server has it. */
  #real = null;
  /** @type {Board | null} With the staged moves. */
  #shown = null;
  /** @type {object | null} Stands for the request that is under way. */
  #request = null;
  #feed;

  /** @param {Feed} feed */
  constructor(feed) {
    this.#feed = feed;
  }

  get busy() {
    return this.#request !== null;
  }

  get staged() {
    return this.#shown?.staged ?? [];
  }

  /** @type {(real: Board) => Board} Gives the board to show. */
  follow(real) {
    const before = this.#real;
    this.#real = real;
    const isSame =
      before &&
      (real.version === before.version || this.#feed.isSamePosition(before.version, real.version));
    if (!isSame) this.#begin(real);
    return { ...(this.#shown ?? real), version: real.version };
  }

  /** @param {string} pick */
  pick(pick) {
    this.#edit(() => {
      const move = this.choices.pick(pick);
      if (!move) return;
      for (const die of [move.die, move.target]) this.choices.selected.delete(die ?? "");
      if (move.isChance || move.kind === "END") this.#send(move.notation);
      else this.#stage(move.notation);
    });
  }

  /** @param {string} die */
  toggle(die) {
    this.#edit(() => this.choices.toggle(die));
  }

  switchWhatIsPicked() {
    this.#edit(() => {
      this.choices.selected.clear();
      this.choices.isPickingSurvivors = !this.choices.isPickingSurvivors;
    });
  }

  cancel() {
    this.#edit(() => this.choices.clear());
  }

  undo() {
    if (this.staged.length) this.#edit(() => this.#restage(this.staged.slice(0, -1)));
  }

  /** @param {string[]} dice */
  keep(dice) {
    this.#edit(() => this.#stage(`keep ${dice.join(" ")}`));
  }

  /** @param {string[]} dice If that earns no roll after all, the refusal says why. */
  keepAndRoll(dice) {
    this.#edit(() => this.#send(`keep ${dice.join(" ")}`, "roll"));
  }

  /** @param {string[]} dice */
  giveBack(dice) {
    this.#edit(() => this.#stage(`return ${dice.join(" ")}`));
  }

  /**
   * The page knows no rule, so it lets the server refuse the move and give the reason.
   * @param {string} move One that is not among the legal moves.
   */
  askWhyNot(move) {
    this.#edit(() => this.#send(move));
  }

  /** @param {Board} real A move's result may come by the socket before its own answer does. */
  #begin(real) {
    const feed = this.#feed;
    this.#request = null;
    this.#show(real);
    const stored = real.activeSeat === feed.mySeat && recallEntry("staged", feed.match.id);
    // They outlast a reload, and a rival's resigning.
    if (stored && feed.isSameStep(stored.version, real.version)) this.#restage(stored.moves);
  }

  /** @param {Board} board Dice that are picked stay so across an action, while they lie as they did. */
  #show(board) {
    const before = this.choices;
    this.#shown = board;
    this.complaint = null;
    this.choices = new Choices(board.legalMoves, board.diceToReturn);
    if (before.has("KEEP") && this.choices.has("KEEP")) {
      this.choices.selected = new Set(
        this.choices.selectable.filter((die) => before.selected.has(die)),
      );
    }
  }

  /** @param {() => void} change */
  #edit(change) {
    if (this.busy) return;
    this.complaint = null;
    change();
    redraw();
  }

  /** @param {string} move */
  #stage(move) {
    if (this.staged.length < MOST_STAGED) this.#restage([...this.staged, move]);
    else this.#send(move);
  }

  /** @param {string[]} moves */
  #restage(moves) {
    this.#attempt(async (real, isCurrent) => {
      const { version } = real;
      const board = moves.length ? await this.#feed.suppose(version, moves) : real;
      if (!isCurrent()) return;
      rememberEntry("staged", this.#feed.match.id, moves.length ? { version, moves } : null);
      this.#show({ ...board, staged: moves });
      redrawGliding();
    });
  }

  /** @param {string[]} moves */
  #send(...moves) {
    this.#attempt(({ version }) => this.#feed.play([...this.staged, ...moves], version));
  }

  /** @param {(real: Board, isCurrent: () => boolean) => Promise<unknown>} action */
  async #attempt(action) {
    const request = {};
    const isCurrent = () => this.#request === request;
    this.#request = request;
    try {
      await action(/** @type {Board} */ (this.#real), isCurrent);
    } catch (error) {
      this.complaint = /** @type {Error} */ (error);
    } finally {
      if (isCurrent()) this.#request = null;
      redraw();
    }
  }
}
