import { useQuery } from "@apollo/client/react";
import { Link } from "wouter";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { moment } from "~/lib/dates";
import { useTask } from "~/lib/useTask";
import { Action } from "~/ui/Action";
import { Empty } from "~/ui/Empty";
import { Loaded } from "~/ui/Loaded";
import { More } from "~/ui/More";
import { Page } from "~/ui/Page";

const NOTIFICATIONS = graphql(`
  query Notifications($after: String) {
    notifications(first: 50, after: $after) {
      edges { node { id kind message decisionId decisionTitle createdAt readAt } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const MARK_READ = graphql(`
  mutation MarkRead($ids: [ID!]) { markNotificationsRead(ids: $ids) }
`);

const ON_THE_RECORD = new Set(["COMMENT", "REVIEW_DUE", "TRIPWIRE"]);

export function Inbox() {
  return (
    <Page
      title="Inbox"
      actions={<Action run={() => mutate(MARK_READ, {})}>Mark all as read</Action>}
    >
      <Notifications />
    </Page>
  );
}

function Notifications({ after }: { after?: string }) {
  const { start } = useTask();
  return (
    <Loaded query={useQuery(NOTIFICATIONS, { variables: { after } })}>
      {({ notifications: { edges, pageInfo } }) =>
        edges.length === 0 ? (
          <Empty title="Nothing yet">
            You will hear here when a decision needs you, or moves on.
          </Empty>
        ) : (
          <div>
            <ul className="rows">
              {edges.map(({ node }) => (
                <li key={node.id}>
                  <div>
                    <Link
                      className="whole-row"
                      href={`/decisions/${node.decisionId}${ON_THE_RECORD.has(node.kind) ? "/record" : ""}`}
                      onClick={() => start(() => mutate(MARK_READ, { ids: [node.id] }))}
                    >
                      {node.decisionTitle}
                    </Link>
                    <p className="quiet">{node.message}</p>
                  </div>
                  {!node.readAt && <span className="badge accent">New</span>}
                  <span className="quiet small">{moment(node.createdAt)}</span>
                </li>
              ))}
            </ul>
            <More after={pageInfo}>{(cursor) => <Notifications after={cursor} />}</More>
          </div>
        )
      }
    </Loaded>
  );
}
