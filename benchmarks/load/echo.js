// The floor under any move: one message to a bare Starlette echo and one back, per "move".
const { once } = require('node:events');
const WebSocket = require('ws');
const { options, seen, count, measure } = require('./meter');

const MESSAGE = 'x'.repeat(400); // about the size of a playMove

async function bounce() {
  const ws = new WebSocket(options.urls[0].replace('http', 'ws'));
  await once(ws, 'open');
  for (;;) {
    const sentAt = performance.now();
    ws.send(MESSAGE);
    await once(ws, 'message');
    seen(performance.now() - sentAt);
    count();
  }
}

for (let table = 0; table < options.matches; table++) bounce();
measure();
