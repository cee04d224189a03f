// Plays one match to its end, with the three clients taking moves in turn while all three follow.
import { apollo, graphqlSse, graphqlWs, must, register, start } from "./clients.js";

const url = process.argv[2];
const tokens = [await register(url, "Ada"), await register(url, "Bo")];
const kinds = [apollo, graphqlWs, graphqlSse].map((kind) => tokens.map((t) => kind(url, t)));

function choose({ legalMoves }) {
  const moves = legalMoves.map((move) => move.notation);
  const claims = moves.filter((move) => move.startsWith("claim"));
  const choices = claims.length ? claims : moves;
  return choices[Math.floor(Math.random() * choices.length)];
}

let match = await start(...kinds[0]);
const { id } = match;
const following = kinds.map(([client]) => client.follow("Events", { id }));
for (let moves = 0; match.status === "PLAYING"; moves++) {
  const client = kinds[moves % kinds.length][match.board.activeSeat];
  const move = moves < 300 ? choose(match.board) : "resign";
  match = await must(client, "Play", { id, move, version: match.version });
}
const followed = (await Promise.all(following)).map((all) => all.map((d) => d.matchEvents.version));
console.log(JSON.stringify({ status: match.status, version: match.version, followed }));
await Promise.all(kinds.flat().map((client) => client.close()));
