import {
  ApolloClient,
  ApolloLink,
  HttpLink,
  InMemoryCache,
  type OperationVariables,
  type TypedDocumentNode,
} from "@apollo/client";
import { ErrorLink } from "@apollo/client/link/error";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { askToSignIn } from "~/session/auth";
import { CSRF_HEADER, GRAPHQL_URL } from "./endpoint";
import { codeOf } from "./errors";
import { socket } from "./socket";

const BURST_MS = 150;

const signInWhenAsked = new ErrorLink(({ error }) => {
  if (codeOf(error) === "UNAUTHENTICATED") askToSignIn();
});

const transport = ApolloLink.split(
  ({ operationType }) => operationType === "subscription",
  new GraphQLWsLink(socket),
  new HttpLink({ uri: GRAPHQL_URL, headers: CSRF_HEADER }),
);

export const client = new ApolloClient({
  link: ApolloLink.from([signInWhenAsked, transport]),
  cache: new InMemoryCache({
    typePolicies: {
      Decision: { fields: { me: { merge: true } } },
    },
  }),
  // A request that began before a change must not answer for one that began after it.
  queryDeduplication: false,
  defaultOptions: {
    watchQuery: { fetchPolicy: "cache-and-network", nextFetchPolicy: "cache-first" },
  },
});

/** Options for a costly query, which `refresh` leaves alone. */
export const ONCE_A_VISIT = { context: { isReadOnce: true } };

/**
 * Reads again what is on the screen. One answer can unseal others, open the gate and change the
 * status, and those rules are the server's, so the client never patches its cache by hand.
 */
export async function refresh() {
  const stale = [...client.getObservableQueries("active")].filter(
    (query) => !query.options.context?.isReadOnce,
  );
  await Promise.allSettled(stale.map((query) => query.refetch()));
}

let isRefreshDue = false;

/** For news from the server, which comes in bursts. */
export function refreshSoon() {
  if (isRefreshDue) return;
  isRefreshDue = true;
  setTimeout(() => {
    isRefreshDue = false;
    refresh();
  }, BURST_MS);
}

/** Resolves once the screen shows the change. */
export async function mutate<Data, Variables extends OperationVariables>(
  mutation: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
) {
  const { data } = await client.mutate({ mutation, variables, fetchPolicy: "no-cache" });
  await refresh();
  return data as Data;
}

export async function readOnce<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
) {
  const { data } = await client.query({ query, variables, fetchPolicy: "no-cache" });
  return data as Data;
}
