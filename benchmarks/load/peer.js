// Closed-loop load on boardgame.io, through its lobby API and socket.io.
const { io } = require('socket.io-client');
const { options, seen, count, measure } = require('./meter');

const [url] = options.urls;

async function post(route, body) {
  const response = await fetch(`${url}/games/dice/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  return response.json();
}

async function sit(matchID, playerID) {
  const { playerCredentials } = await post(`${matchID}/join`, { playerID, playerName: playerID });
  const socket = io(`${url}/dice`, { transports: ['websocket'], forceNew: true, reconnection: false });
  socket.emit('sync', matchID, playerID, playerCredentials, 2);
  await new Promise((resolve) => socket.once('sync', resolve));
  return { socket, playerID, credentials: playerCredentials };
}

// The mover goes on as soon as it has its own update, without waiting for the opponent's.
async function playMatch() {
  const { matchID } = await post('create', { numPlayers: 2 });
  const players = [await sit(matchID, '0'), await sit(matchID, '1')];
  const sentAt = [];
  const mover = (n) => players[Math.floor(n / 6) % 2];
  const send = (n) => {
    const { socket, playerID, credentials } = mover(n);
    const [type, args] = n % 2 ? ['keep', [(n % 6) - 1 + Number(playerID)]] : ['roll', []];
    sentAt[n] = performance.now();
    const action = { type: 'MAKE_MOVE', payload: { type, args, playerID, credentials } };
    socket.emit('update', action, n, matchID, playerID);
  };
  const follow = (player) => new Promise((resolve) => {
    player.socket.on('update', (_, { _stateID: n }) => {
      if (player !== mover(n - 1)) {
        seen(performance.now() - sentAt[n - 1]);
        count();
      }
      if (n >= options.movesPerMatch) resolve();
      else if (player === mover(n)) send(n);
    });
  });
  const finished = Promise.all(players.map(follow));
  send(0);
  await finished;
  for (const { socket } of players) socket.close();
}

for (let table = 0; table < options.matches; table++) {
  (async () => { for (;;) await playMatch(); })();
}
measure();
