import type { GraphiQLProps } from "graphiql";
import { type ExecutionResult, getOperationAST, parse } from "graphql";
import { createClient } from "graphql-ws";
import { CSRF_HEADER, GRAPHQL_URL, SOCKET_URL } from "~/api/endpoint";

export const fetcher: GraphiQLProps["fetcher"] = (operation, options) => {
  const typedHeaders = options?.headers ?? {};
  if (isSubscription(operation.query, operation.operationName)) {
    // A browser cannot set a WebSocket's headers, so they travel as its connection parameters.
    const socket = createClient({ url: SOCKET_URL, connectionParams: typedHeaders });
    return socket.iterate(operation) as AsyncIterable<ExecutionResult>;
  }
  return fetch(GRAPHQL_URL, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...CSRF_HEADER, ...typedHeaders },
    body: JSON.stringify(operation),
  }).then((response) => response.json());
};

function isSubscription(query: string, operationName?: string | null) {
  try {
    return getOperationAST(parse(query), operationName)?.operation === "subscription";
  } catch {
    return false; // The server will say what is wrong with it.
  }
}
