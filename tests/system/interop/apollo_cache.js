// Reads two matches and an old position through Apollo's default cache, and without any.
import { apollo, documents, must, register, start } from "./clients.js";

const url = process.argv[2];
const players = [apollo(url, await register(url, "Ada")), apollo(url, await register(url, "Bo"))];
const [one, other] = [await start(...players), await start(...players)];
let match = one;
for (let moves = 0; moves < 6; moves++) {
  const move = match.board.legalMoves.at(-1).notation;
  match = await must(players[match.board.activeSeat], "Play", { id: match.id, move });
}

const { client, requests } = apollo(url);
const query = documents.Position;
const positions = [{ id: one.id }, { id: other.id }, { id: one.id, version: one.version }];
const fresh = [];
for (const variables of positions) {
  await client.query({ query, variables });
  fresh.push((await client.query({ query, variables, fetchPolicy: "no-cache" })).data);
}
const cached = positions.map((variables) => client.readQuery({ query, variables }));
console.log(JSON.stringify({ cached, fresh, requests }));
