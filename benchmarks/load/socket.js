// The least of a graphql-transport-ws client, so that the generator costs less than the server.
const { once } = require('node:events');
const WebSocket = require('ws');
const { options } = require('./meter');

let opened = 0;

class Socket {
  static async open(url, token) {
    const localAddress = options.apart && `127.3.${opened >> 7}.${1 + (opened++ & 127)}`;
    const ws = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', { localAddress });
    await once(ws, 'open');
    const payload = token ? { authorization: `Bearer ${token}` } : {};
    ws.send(JSON.stringify({ type: 'connection_init', payload }));
    await once(ws, 'message');
    return new Socket(ws);
  }

  constructor(ws) {
    this.ws = ws;
    this.listeners = new Map();
    this.lastId = 0;
    ws.on('message', (text) => this.receive(text));
    ws.on('close', (code) => { throw new Error(`the server closed a socket with ${code}`); });
  }

  receive(text) {
    const { id, type, payload } = JSON.parse(text);
    if (type === 'ping') this.ws.send('{"type":"pong"}');
    else if (type === 'complete') this.listeners.delete(id);
    else if (type === 'error' || payload?.errors) throw new Error(`${text}`);
    else if (type === 'next') this.listeners.get(id)(Object.values(payload.data)[0]);
  }

  subscribe(query, variables, listener) {
    const id = `${++this.lastId}`;
    this.listeners.set(id, listener);
    this.ws.send(JSON.stringify({ id, type: 'subscribe', payload: { query, variables } }));
  }

  async mutate(query, input) {
    const payload = await new Promise((resolve) => this.subscribe(query, { input }, resolve));
    if (payload.refusal) throw new Error(payload.refusal.message);
    return payload;
  }
}

module.exports = { Socket };
