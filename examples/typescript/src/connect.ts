import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import WebSocket from "ws";

/** Apollo with its default cache: subscriptions over a WebSocket, and the rest over HTTP. */
export function connect(server: string, token?: string): ApolloClient {
  const uri = `${server}/graphql`;
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const url = uri.replace("http", "ws");
  const socket = createClient({ url, connectionParams: headers, webSocketImpl: WebSocket });
  const link = ApolloLink.split(
    ({ operationType }) => operationType === "subscription",
    new GraphQLWsLink(socket),
    new HttpLink({ uri, headers }),
  );
  return new ApolloClient({ link, cache: new InMemoryCache() });
}
