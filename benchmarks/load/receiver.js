// A receiver of webhooks on loopback. It answers at /well, and never at /hang.
const { createServer } = require('node:http');
const { once } = require('node:events');
const { isMeasuring } = require('./meter');

const delays = []; // from the event to its delivery, in milliseconds
let hung = 0;

async function startReceiver() {
  const server = createServer(async (request, response) => {
    let body = '';
    for await (const chunk of request) body += chunk;
    if (request.url === '/hang') return void (hung += isMeasuring());
    if (isMeasuring()) delays.push(Date.now() - Date.parse(JSON.parse(body).timestamp));
    response.writeHead(204).end();
  });
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 2048 }), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

function received() {
  delays.sort((a, b) => a - b);
  return { delivered: delays.length, hung, deliveryP99: delays[Math.floor(delays.length * 0.99)] };
}

module.exports = { startReceiver, received };
