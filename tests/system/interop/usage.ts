// Compiles only if the generated types say what a client needs them to say.
import type { EventsSubscription, PlayMutation, PlayMutationVariables } from "./generated";

export const variables: PlayMutationVariables = { id: "an id", move: "roll" };

export const moves = ({ answer }: PlayMutation): string[] =>
  answer.match?.board?.legalMoves.map((move) => move.notation) ?? [];

export const dice = ({ matchEvents: event }: EventsSubscription): string[] =>
  event.__typename === "DiceRolled" ? event.dice.map((die) => die.code) : [];

// @ts-expect-error: a move is required
export const incomplete: PlayMutationVariables = { id: "an id" };
