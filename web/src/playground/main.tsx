import { createGraphiQLFetcher } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import { createClient } from "graphql-ws";
import { CSRF_HEADER, GRAPHQL_URL, SOCKET_URL } from "~/api/endpoint";
import { mount } from "~/mount";
import "graphiql/style.css";
import "./playground.css";

const WELCOME = `# This runs as whoever is signed in.
# To use a token, put it under Headers:
# {"Authorization": "Bearer TOKEN"}

{
  me {
    name
    role
  }
  decisions(first: 5) {
    edges {
      node {
        id
        title
        status
      }
    }
  }
}
`;

// A browser cannot set a WebSocket's headers, so those typed in the editor travel as its
// connection parameters. The socket opens for a subscription, and closes after it.
let typedHeaders: Record<string, unknown> = {};

const send = createGraphiQLFetcher({
  url: GRAPHQL_URL,
  headers: CSRF_HEADER,
  enableIncrementalDelivery: false,
  wsClient: createClient({ url: SOCKET_URL, connectionParams: () => typedHeaders }),
});

const fetcher: typeof send = (operation, options) => {
  typedHeaders = options?.headers ?? {};
  return send(operation, options);
};

mount(<GraphiQL fetcher={fetcher} defaultQuery={WELCOME} defaultEditorToolsVisibility="headers" />);
