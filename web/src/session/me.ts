import { createContext, use } from "react";
import type { SessionQuery } from "~/api/generated/graphql";

export const MeContext = createContext<SessionQuery["me"] | null>(null);

/** The abilities only choose what to offer. The server decides what is allowed. */
export function useMe() {
  const me = use(MeContext);
  if (!me) throw new Error("Nobody is signed in.");
  return {
    ...me,
    isAdmin: me.role === "ADMIN",
    isViewer: me.role === "VIEWER",
    canWrite: me.role !== "VIEWER" && me.role !== "AUDITOR",
  };
}
