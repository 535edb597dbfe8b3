import { CombinedGraphQLErrors, ServerError, ServerParseError } from "@apollo/client";

type Refusal = { message: string; extensions?: { code?: unknown } | undefined };

/** The server's refusals have GraphQL's shape on every route, whatever the HTTP status. */
function refusalOf(error: unknown): Refusal | undefined {
  if (CombinedGraphQLErrors.is(error)) return error.errors[0];
  if (!ServerError.is(error)) return undefined;
  try {
    return JSON.parse(error.bodyText).errors?.[0];
  } catch {
    return undefined;
  }
}

export function codeOf(error: unknown) {
  return refusalOf(error)?.extensions?.code;
}

export function messageOf(error: unknown): string {
  const refusal = refusalOf(error);
  if (refusal) return refusal.message;
  if (ServerError.is(error) || ServerParseError.is(error)) {
    return `The server could not answer (status ${error.statusCode}). Try again in a moment.`;
  }
  // This is how fetch reports a lost connection.
  if (error instanceof TypeError) {
    return "The server cannot be reached. Check your connection, then try again.";
  }
  return error instanceof Error ? error.message : String(error);
}
