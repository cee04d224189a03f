/** The player's own turn: what they have picked so far, and sending it as a move. */

import { Refused } from "../client/http.js";
import { redraw } from "../lib/redraw.js";
import { Choices } from "./choices.js";

export class Turn {
  choices = new Choices([]);
  /** Why the last move was refused. */
  complaint = "";
  #version = 0;
  #sentAt = 0;
  #play;

  /** @param {(move: string, version: number) => Promise<Board>} play */
  constructor(play) {
    this.#play = play;
  }

  /** A move is under way. Its result may come by the socket before its own answer does. */
  get busy() {
    return this.#sentAt === this.#version;
  }

  /** @param {Board} board Dice that are picked stay so across an action, while they lie as they did. */
  follow(board) {
    if (board.version <= this.#version) return this;
    const before = this.choices;
    this.#version = board.version;
    this.complaint = "";
    this.choices = new Choices(board.legalMoves);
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
    if (board && this.follow(board).#version === board.version && this.choices.offers("ROLL"))
      this.pick("ROLL");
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
    this.complaint = "";
    change();
    redraw();
  }

  /** @param {string} move */
  async #send(move) {
    if (this.busy) return null;
    const version = this.#version;
    this.#sentAt = version;
    redraw();
    try {
      return await this.#play(move, version);
    } catch (error) {
      const overtaken = error instanceof Refused && error.code === "STALE_VERSION";
      this.complaint = overtaken
        ? "The table changed before your move arrived. Look again."
        : /** @type {Error} */ (error).message;
      return null;
    } finally {
      if (this.#sentAt === version) this.#sentAt = 0;
      redraw();
    }
  }
}
