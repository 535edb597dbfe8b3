import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { graphql } from "~/api/generated";
import type { DecisionsQueryVariables } from "~/api/generated/graphql";
import { day } from "~/lib/dates";
import { Loaded } from "~/ui/Loaded";
import { More } from "~/ui/More";
import { Tag } from "~/ui/Tag";
import { Status } from "./Status";

export const DECISIONS = graphql(`
  query Decisions(
    $after: String
    $search: String
    $status: DecisionStatus
    $filter: DecisionFilter
  ) {
    decisions(first: 50, after: $after, search: $search, status: $status, filter: $filter) {
      edges { node { id title status createdAt tags { id name color } } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function DecisionRows({
  wanted,
  empty,
}: {
  wanted: DecisionsQueryVariables;
  empty?: ReactNode;
}) {
  return (
    <Loaded query={useQuery(DECISIONS, { variables: wanted })}>
      {({ decisions: { edges, pageInfo } }) =>
        edges.length === 0 ? (
          empty
        ) : (
          <div>
            <ul className="rows">
              {edges.map(({ node }) => (
                <li key={node.id}>
                  <Link className="whole-row" href={`/decisions/${node.id}`}>
                    {node.title}
                  </Link>
                  {node.tags.map((tag) => (
                    <Tag key={tag.id} tag={tag} />
                  ))}
                  <Status status={node.status} />
                  <span className="quiet small">{day(node.createdAt)}</span>
                </li>
              ))}
            </ul>
            <More after={pageInfo}>
              {(after) => <DecisionRows wanted={{ ...wanted, after }} />}
            </More>
          </div>
        )
      }
    </Loaded>
  );
}
