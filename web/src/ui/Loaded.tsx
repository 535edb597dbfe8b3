import type { ReactNode } from "react";
import { codeOf, messageOf } from "~/api/errors";
import { Action } from "./Action";
import { Problem } from "./Problem";

type Props<Data> = {
  query: {
    data: Data | undefined;
    previousData?: Data;
    error?: unknown;
    refetch: () => Promise<unknown>;
  };
  children: (data: Data) => ReactNode;
};

/** What is on the screen stays through a lost connection, but not once access is withdrawn. */
export function Loaded<Data>({ query, children }: Props<Data>) {
  const code = codeOf(query.error);
  const isRefused = code === "FORBIDDEN" || code === "NOT_FOUND" || code === "GATE_CLOSED";
  const data = query.data ?? query.previousData;
  if (data && !isRefused) return children(data);

  if (!query.error || code === "UNAUTHENTICATED") {
    return (
      <p className="loading" role="status">
        Loading…
      </p>
    );
  }
  return (
    <div className="empty">
      <Problem>{messageOf(query.error)}</Problem>
      {!isRefused && <Action run={() => query.refetch()}>Try again</Action>}
    </div>
  );
}
