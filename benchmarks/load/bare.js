// The load of ciub.js on bare_server.py: a move counts once both players have seen it.
const { randomUUID } = require('node:crypto');
const { on, once } = require('node:events');
const WebSocket = require('ws');
const { options, seen, count, measure } = require('./meter');

async function sit(table) {
  const ws = new WebSocket(`${options.urls[0].replace('http', 'ws')}/${table}`);
  const messages = on(ws, 'message');
  await once(ws, 'open');
  return { ws, next: async () => JSON.parse((await messages.next()).value[0]) };
}

async function play(table) {
  const players = [await sit(table), await sit(table)];
  for (let sentAt; ;) {
    const [{ activeSeat, legalMoves }] = await Promise.all(players.map((player) => player.next()));
    if (sentAt) {
      seen(performance.now() - sentAt);
      count();
    }
    sentAt = activeSeat === null ? undefined : performance.now();
    if (!sentAt) continue; // the server starts the next match
    const move = legalMoves[Math.floor(Math.random() * legalMoves.length)];
    players[activeSeat].ws.send(JSON.stringify({ move, requestId: randomUUID() }));
  }
}

for (let table = 0; table < options.matches; table++) play(table);
measure();
