/** The player's own turn: what they have picked so far, and sending it as a move. */

import { redraw } from "../lib/redraw.js";
import { Choices } from "./choices.js";

export class Turn {
  choices = new Choices([], 0);
  /** Why the last move was refused. */
  /** @type {Error | null} Why the last move failed. */
  complaint = null;
  #version = 0;
  /** @type {{version: number} | null} */
  #sending = null;
  #feed;

  /** @param {Feed} feed */
  constructor(feed) {
    this.#feed = feed;
  }

  /** A move is under way. Its result may come by the socket before its own answer does. */
  get busy() {
    return this.#sending?.version === this.#version;
  }

  /** @param {Board} board Dice that are picked stay so across an action, while they lie as they did. */
  follow(board) {
    if (board.version <= this.#version) return this;
    const isSame = this.#feed.isSamePosition(this.#version, board.version);
    if (isSame && this.#sending && this.busy) this.#sending.version = board.version;
    this.#version = board.version;
    if (isSame) return this;
    const before = this.choices;
    this.complaint = null;
    this.choices = new Choices(board.legalMoves, board.diceToReturn);
    if (before.has("KEEP") && this.choices.has("KEEP")) {
      this.choices.selected = new Set(
        this.choices.selectable.filter((die) => before.selected.has(die)),
      );
    }
    return this;
  }

  /** @param {string} pick */
  pick(pick) {
    this.#edit(() => {
      const move = this.choices.pick(pick);
      if (!move) return;
      for (const die of [move.die, move.target]) this.choices.selected.delete(die ?? "");
      this.#send(move.notation);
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

  /** @param {string[]} dice */
  keep(dice) {
    return this.#send(`keep ${dice.join(" ")}`);
  }

  /** @param {string[]} dice */
  async keepAndRoll(dice) {
    const board = await this.keep(dice);
    // If that earns no roll after all, the refusal says why.
    if (board && this.follow(board).#version === board.version && board.phase === "ROLLING")
      this.#send("roll");
  }

  /** @param {string[]} dice */
  giveBack(dice) {
    return this.#send(`return ${dice.join(" ")}`);
  }

  /**
   * The page knows no rule, so it lets the server refuse the move and give the reason.
   * @param {string} move One that is not among the legal moves.
   */
  askWhyNot(move) {
    return this.#send(move);
  }

  /** @param {() => void} change */
  #edit(change) {
    if (this.busy) return;
    this.complaint = null;
    change();
    redraw();
  }

  /** @param {string} move */
  async #send(move) {
    if (this.busy) return null;
    const sending = { version: this.#version };
    this.#sending = sending;
    this.complaint = null;
    redraw();
    try {
      return (await this.#feed.play(move, sending.version)).board;
    } catch (error) {
      this.complaint = /** @type {Error} */ (error);
      return null;
    } finally {
      if (this.#sending === sending) this.#sending = null;
      redraw();
    }
  }
}
