// Closed-loop load on ciub: two-player matches of random legal moves, over WebSockets.
//   urls        replicas; a match's two players sit at different ones
//   unsplit     they sit at the same one instead
//   matches     how many at once; a finished one is replaced
//   wholeBoard  players subscribe to the whole board instead of to events
//   spectators  sockets that follow the first table's whole board; each move waits for them
//   silent      sockets that do nothing
//   idle        sockets that subscribe to a lobby where nothing happens
//   hooks       every player has a webhook for their own matches; those of seat 1 hang
//   moves       the mover resigns after this many, on average
//   pause       milliseconds between a table's moves
//   followers   sockets that follow the feed of all events
//   apart       each socket comes from an address of its own
const { randomUUID } = require('node:crypto');
const { readFileSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { options, seen, count, measure } = require('./meter');
const { startReceiver, received } = require('./receiver');
const { Socket } = require('./socket');

const mutation = (name, selection) => `mutation($input: ${name[0].toUpperCase()}${name.slice(1)}Input!) {
  ${name}(input: $input) { refusal { message } ${selection} } }`;
const NEXT = 'match { version board { activeSeat legalMoves { notation } } }';
const PLAY = mutation('playMove', NEXT);
const EVENTS = `subscription($id: ID!, $after: Int!) { matchEvents(matchId: $id, after: $after) {
  __typename version move ... on DiceRolled { dice { code face } } } }`;
const BOARDS = `subscription($id: ID!) { matchUpdates(matchId: $id) { ...WholeBoard } }
  ${readFileSync(`${__dirname}/board.graphql`)}`;
const FEED = `subscription { events(liveOnly: true) {
  cursor match { id } event { __typename version at move } } }`;

const feed = { fed: 0, lag: 0 }; // the longest, in milliseconds
const ends = { firstHundred: [], lastHundred: [] }; // of each finished match, in milliseconds
const times = (n, make) => Array.from({ length: n ?? 0 }, (_, index) => make(index));
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** Follows a match, and tells when it saw a version. */
class Watcher {
  constructor(socket, id, after, wholeBoard) {
    this.version = after;
    socket.subscribe(wholeBoard ? BOARDS : EVENTS, wholeBoard ? { id } : { id, after }, (value) => {
      this.version = value.version;
      this.seenAt = performance.now();
      if (this.version >= this.wanted) this.resolve(this.seenAt);
    });
  }

  sees(version) {
    if (this.version >= version) return this.seenAt;
    this.wanted = version;
    return new Promise((resolve) => { this.resolve = resolve; });
  }
}

async function newPlayer(url, lobby) {
  const name = `p${randomUUID().slice(0, 18)}`;
  const { token } = await lobby.mutate(mutation('register', 'token'), { name });
  return Socket.open(url, token);
}

async function openLobby(host) {
  return (await host.mutate(mutation('createMatch', 'match { id }'), { maxPlayers: 2 })).match.id;
}

async function playMatch(players, spectators) {
  const matchId = await openLobby(players[0]);
  await players[1].mutate(mutation('joinMatch', ''), { matchId });
  let { match } = await players[0].mutate(mutation('startMatch', NEXT), { matchId });
  const watchers = [
    ...players.map((player) => new Watcher(player, matchId, match.version, options.wholeBoard)),
    ...spectators.map((spectator) => new Watcher(spectator, matchId, match.version, true)),
  ];
  const durations = [];
  const resignAt = Math.floor(2 * options.moves * Math.random());
  while (match.board.activeSeat !== null) {
    const { activeSeat, legalMoves } = match.board;
    const { notation } = legalMoves[Math.floor(Math.random() * legalMoves.length)];
    const move = durations.length === resignAt ? 'resign' : notation;
    const input = { matchId, move, expectedVersion: match.version, requestId: randomUUID() };
    const sentAt = performance.now();
    ({ match } = await players[activeSeat].mutate(PLAY, input));
    const seenAt = await Promise.all(watchers.map((watcher) => watcher.sees(match.version)));
    seen(seenAt[1 - activeSeat] - sentAt);
    count();
    durations.push(performance.now() - sentAt);
    if (options.pause) await sleep(2 * options.pause * Math.random());
  }
  if (durations.length >= 200) {
    ends.firstHundred.push(sum(durations.slice(0, 100)));
    ends.lastHundred.push(sum(durations.slice(-100)));
  }
}

async function openSockets(howMany) {
  const sockets = [];
  while (sockets.length < howMany) {
    const batch = times(Math.min(100, howMany - sockets.length), () => Socket.open(options.urls[0]));
    sockets.push(...await Promise.all(batch));
  }
  return sockets;
}

async function main() {
  const { urls } = options;
  const lobby = await Socket.open(urls[0]);
  const spectators = await openSockets(options.spectators ?? 0);
  await openSockets(options.silent ?? 0);
  const quiet = await openLobby(await newPlayer(urls[0], lobby));
  for (const socket of await openSockets(options.idle ?? 0)) new Watcher(socket, quiet, 2, false);
  for (const socket of await openSockets(options.followers ?? 0)) {
    socket.subscribe(FEED, {}, ({ event }) => {
      feed.fed += 1;
      feed.lag = Math.max(feed.lag, Date.now() - Date.parse(event.at));
    });
  }
  const tables = [];
  for (let table = 0; table < options.matches; table++) {
    const replica = (seat) => urls[(table + (options.unsplit ? 0 : seat)) % urls.length];
    tables.push(await Promise.all(times(2, (seat) => newPlayer(replica(seat), lobby))));
  }
  if (options.hooks) {
    const receiver = await startReceiver();
    const topics = ['YOUR_TURN', 'MATCH_STARTED', 'MATCH_ENDED'];
    for (const players of tables) {
      await Promise.all(['well', 'hang'].map((path, seat) =>
        players[seat].mutate(mutation('createWebhook', ''), { url: `${receiver}/${path}`, topics })));
    }
  }
  tables.forEach(async (players, table) => {
    for (;;) await playMatch(players, table ? [] : spectators);
  });
  await measure(() => ({ ...ends, ...feed, ...received() }));
}

main();
