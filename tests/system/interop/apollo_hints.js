// Watches a board and its odds in two queries while a subscription moves it on, in the default cache.
import { parse } from "graphql";
import { apollo, must, register } from "./clients.js";

const url = process.argv[2];
const warnings = [];
console.warn = (...words) => warnings.push(words.join(" "));

const players = [apollo(url, await register(url, "Ada")), apollo(url, await register(url, "Bo"))];
const send = async (player, mutation) =>
  Object.values((await player.client.mutate({ mutation: parse(mutation) })).data)[0].match;
const { id } = await send(players[0], "mutation { createMatch(input: {rated: false}) { match { id } } }");
await must(players[1], "Join", { id });
let match = await must(players[0], "Start", { id });

const { client, close } = apollo(url);
const BOARD = "board { id version phase seats { dice { code face } } }";
const about = (fields) => parse(`{ match(id: "${id}") { id ${fields} } }`);
const seen = {};
const watching = Object.entries({
  board: BOARD,
  hint: "board { id version odds { chance } suggestedMove { notation } }",
  first: `board(version: ${match.version}) { id version phase }`,
}).map(([name, fields]) =>
  client.watchQuery({ query: about(fields) }).subscribe(({ data, loading }) => {
    if (!loading) seen[name] = data?.match.board;
  }),
);
const query = parse(`subscription { matchUpdates(matchId: "${id}") { id ${BOARD} } }`);
watching.push(client.subscribe({ query }).subscribe(() => {}));

const started = match.version;
const ahead = about('board { id phase after(moves: ["resign"]) { id phase } }');
const { board } = (await client.query({ query: ahead })).data.match;
const versions = [];
for (let moves = 0; moves < 6; moves++) {
  const giveUpAt = Date.now() + 20_000;
  const isCurrent = () => [seen.board, seen.hint].every((each) => each?.version === match.version);
  while (!isCurrent() && Date.now() < giveUpAt) await new Promise((go) => setTimeout(go, 10));
  versions.push([match.version, seen.board?.version, seen.hint?.version]);
  const move = match.board.legalMoves[0].notation;
  match = await must(players[match.board.activeSeat], "Play", { id, move });
}
const phases = [board.phase, board.after.phase, seen.first.phase];
console.log(JSON.stringify({ versions, warnings, phases, first: seen.first.version - started }));
for (const each of watching) each.unsubscribe();
await close();
process.exit(); // Apollo leaves a timer of a minute
