// Three real clients behind one interface: request(name, variables), follow(name, variables), close().
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { parse, print, separateOperations } from "graphql";
import { createClient as createSseClient } from "graphql-sse";
import { createClient as createWsClient } from "graphql-ws";
import { lastValueFrom, toArray } from "rxjs";
import WebSocket from "ws";

const text = readFileSync(new URL("operations.graphql", import.meta.url), "utf8");
export const documents = separateOperations(parse(text));

const headers = (token) => (token ? { authorization: `Bearer ${token}` } : {});

const socket = (url, token) =>
  createWsClient({
    url: url.replace("http", "ws"),
    webSocketImpl: WebSocket,
    connectionParams: headers(token),
    lazyCloseTimeout: 60_000,
  });

function iterating(client) {
  async function follow(name, variables) {
    const all = [];
    for await (const answer of client.iterate({ query: print(documents[name]), variables })) {
      if (answer.errors) throw new Error(JSON.stringify(answer.errors));
      all.push(answer.data);
    }
    return all;
  }
  const request = async (name, variables) => (await follow(name, variables))[0];
  return { request, follow, close: () => client.dispose() };
}

export const graphqlWs = (url, token) => iterating(socket(url, token));

export const graphqlSse = (url, token) =>
  iterating(createSseClient({ url, headers: headers(token) }));

export function apollo(url, token) {
  const ws = socket(url, token);
  const requests = [];
  const http = new PersistedQueryLink({
    sha256: (query) => createHash("sha256").update(query).digest("hex"),
    useGETForHashedQueries: true,
  }).concat(
    new HttpLink({
      uri: url,
      headers: headers(token),
      fetch: (address, options) => {
        requests.push(options.method);
        return fetch(address, options);
      },
    }),
  );
  const isSubscription = ({ operationType }) => operationType === "subscription";
  const link = ApolloLink.split(isSubscription, new GraphQLWsLink(ws), http);
  const client = new ApolloClient({ link, cache: new InMemoryCache() });
  return {
    client,
    requests,
    request: async (name, variables) =>
      (await client.mutate({ mutation: documents[name], variables })).data,
    follow: async (name, variables) => {
      const answers = client.subscribe({ query: documents[name], variables });
      return (await lastValueFrom(answers.pipe(toArray()))).map(({ data, error }) => {
        if (error) throw error;
        return data;
      });
    },
    close: () => ws.dispose(),
  };
}

export async function register(url, name) {
  return (await graphqlSse(url).request("Register", { name })).register.token;
}

export async function must(client, name, variables) {
  const { refusal, match } = (await client.request(name, variables)).answer;
  if (refusal) throw new Error(refusal.message);
  return match;
}

export async function start(host, guest) {
  const { id } = await must(host, "Create");
  await must(guest, "Join", { id });
  return must(host, "Start", { id });
}
