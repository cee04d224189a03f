// graphql-ws, with its default rules for retrying, on a first socket that answers no ping.
import { createClient } from "graphql-ws";
import WebSocket from "ws";

const closings = [];

class DeafAtFirst extends WebSocket {
  constructor(url, protocols) {
    super(url, protocols, { autoPong: closings.length > 0 });
  }
}

const client = createClient({
  url: process.argv[2].replace("http", "ws"),
  webSocketImpl: DeafAtFirst,
  retryWait: async () => {},
  on: { closed: ({ code, reason }) => closings.push({ code, reason }) },
});

let answers = 0;
for await (const _ of client.iterate({ query: "subscription { lobbyUpdates { nodes { id } } }" })) {
  if (++answers === 2) break;
}
console.log(JSON.stringify({ ...closings[0], answers }));
process.exit();
