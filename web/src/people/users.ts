import { useQuery } from "@apollo/client/react";
import { graphql } from "~/api/generated";
import type { UsersQuery } from "~/api/generated/graphql";

export const USERS = graphql(`
  query Users { users { id name email role domains active } }
`);

export type User = UsersQuery["users"][number];

/** Names by ID, for a list to choose from. */
export function useColleagues(except: string[] = []) {
  const users = useQuery(USERS).data?.users ?? [];
  const wanted = users.filter(({ id, active }) => active && !except.includes(id));
  return Object.fromEntries(wanted.map(({ id, name }) => [id, name]));
}
