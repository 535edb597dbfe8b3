import { createClient } from "graphql-ws";
import { SOCKET_URL } from "./endpoint";

const LONGEST_WAIT_MS = 10_000;

export const socket = createClient({
  url: SOCKET_URL,
  retryAttempts: Number.POSITIVE_INFINITY,
  shouldRetry: () => true,
  retryWait: (retries) => {
    const wait = Math.min(500 * 2 ** retries, LONGEST_WAIT_MS) * (0.5 + Math.random());
    return new Promise((resolve) => setTimeout(resolve, wait));
  },
});
