// Plays a whole match against a bot of the server's: npm start -- [URL]
import { concatMap, lastValueFrom } from "rxjs";
import { connect } from "./connect.js";
import {
  AddBotDocument,
  CreateDocument,
  type PositionFragment,
  RegisterDocument,
  UpdatesDocument,
} from "./generated.js";
import { type Move, StagedTurn } from "./staged-turn.js";

const MY_SEAT = 0; // the host's
const server = process.argv[2] ?? "http://127.0.0.1:8000";

const name = `Example ${crypto.randomUUID().slice(0, 8)}`;
const { data: account } = await connect(server).mutate({
  mutation: RegisterDocument,
  variables: { name },
});
if (!account?.register.token) throw new Error(account?.register.refusal?.message);
const client = connect(server, account.register.token);

const { data: created } = await client.mutate({ mutation: CreateDocument });
if (!created?.createMatch.match) throw new Error(created?.createMatch.refusal?.message);
const { id } = created.createMatch.match;
const { data: seated } = await client.mutate({ mutation: AddBotDocument, variables: { id } });
if (seated?.addBot.refusal) throw new Error(seated.addBot.refusal.message);
console.log(`Playing match ${id}`);

/** Where a page would show each move's `description`, and wait for a click. */
function choose({ legalMoves }: PositionFragment): Move {
  const claims = legalMoves.filter(({ kind }) => kind === "CLAIM");
  const moves = claims.length ? claims : legalMoves;
  return moves[Math.floor(Math.random() * moves.length)]!;
}

async function play(board: PositionFragment): Promise<void> {
  const turn = new StagedTurn(client, id, board);
  while (!turn.isComplete) {
    await turn.add(choose(turn.board));
    if (Math.random() < 0.1) turn.undo(); // second thoughts, which nobody else sees
  }
  if (await turn.send()) console.log(turn.moves.map((move) => move.description).join(". "));
}

// Each update is handled once the last is done with, and the subscription ends with the match.
const ended = await lastValueFrom(
  client.subscribe({ query: UpdatesDocument, variables: { id } }).pipe(
    concatMap(async ({ data, error }) => {
      if (!data) throw error;
      const { board } = data.matchUpdates;
      if (board?.activeSeat === MY_SEAT) await play(board);
      return data.matchUpdates;
    }),
  ),
);
for (const { rank, player, points } of ended.standings ?? []) {
  console.log(`${rank}. ${player.name}: ${points} points`);
}
