import type { ApolloClient } from "@apollo/client";
import { AfterDocument, PlayDocument, type PositionFragment } from "./generated.js";

export type Move = PositionFragment["legalMoves"][number];

/** Moves that are tried, can be undone, and are sent together. It knows no rule of the game. */
export class StagedTurn {
  readonly moves: Move[] = [];
  #boards: PositionFragment[] = []; // after each move

  constructor(
    private readonly client: ApolloClient,
    private readonly id: string,
    private readonly start: PositionFragment,
  ) {}

  get board(): PositionFragment {
    return this.#boards.at(-1) ?? this.start;
  }

  /** Nothing can follow a throw, a draw or the end of the turn. */
  get isComplete(): boolean {
    const isOver = this.board.activeSeat !== this.start.activeSeat;
    return isOver || Boolean(this.moves.at(-1)?.isChance) || this.moves.length === 50;
  }

  async add(move: Move): Promise<void> {
    const board = move.isChance ? this.board : await this.#after([...this.moves, move]);
    this.moves.push(move);
    this.#boards.push(board);
  }

  undo(): void {
    this.moves.pop();
    this.#boards.pop();
  }

  /** False if the match has moved on meanwhile, as when an opponent has resigned. */
  async send(): Promise<boolean> {
    const variables = { ...this.#variables(this.moves), requestId: crypto.randomUUID() };
    const { data } = await this.client.mutate({ mutation: PlayDocument, variables });
    const refusal = data?.playMoves.refusal;
    if (refusal && refusal.code !== "STALE_VERSION") throw new Error(refusal.message);
    return !refusal;
  }

  async #after(moves: Move[]): Promise<PositionFragment> {
    const variables = this.#variables(moves);
    const { data } = await this.client.query({ query: AfterDocument, variables });
    if (!data?.match?.board) throw new Error("the match has no board");
    return data.match.board.after;
  }

  #variables(moves: Move[]) {
    const { id, start } = this;
    return { id, version: start.version, moves: moves.map(({ notation }) => notation) };
  }
}
