export const GRAPHQL_URL = "/graphql";
export const SOCKET_URL = `${location.origin.replace(/^http/, "ws")}${GRAPHQL_URL}`;

/** The server honours the session cookie only with this header, which other sites cannot send. */
export const CSRF_HEADER = { "X-SIE-CSRF": "1" };
