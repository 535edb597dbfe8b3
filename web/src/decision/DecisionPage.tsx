import { useQuery, useSubscription } from "@apollo/client/react";
import { Link } from "wouter";
import { refreshSoon } from "~/api/client";
import { graphql } from "~/api/generated";
import { Status } from "~/decisions/Status";
import { day } from "~/lib/dates";
import { Questions } from "~/questions/Questions";
import { DecisionRecord } from "~/record/DecisionRecord";
import { Scenarios } from "~/scenarios/Scenarios";
import { useMe } from "~/session/me";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Tag } from "~/ui/Tag";
import { Details } from "./Details";
import { DECISION, type Decision, isOpen } from "./decision";

const DECISION_CHANGED = graphql(`
  subscription DecisionChanged($decisionId: ID!) {
    decisionChanged(decisionId: $decisionId) { id }
  }
`);

const TABS = {
  questions: { name: "Questions", Screen: Questions },
  scenarios: { name: "Scenarios", Screen: Scenarios },
  record: { name: "Record", Screen: DecisionRecord },
  details: { name: "People and details", Screen: Details },
};

type Tab = keyof typeof TABS;

export function DecisionPage({ decisionId, tab }: { decisionId: string; tab?: string }) {
  const variables = { decisionId };
  useSubscription(DECISION_CHANGED, { variables, onData: refreshSoon, ignoreResults: true });
  return (
    <Loaded query={useQuery(DECISION, { variables })}>
      {({ decision }) => decision && <Tabs decision={decision} wanted={tab} />}
    </Loaded>
  );
}

function Tabs({ decision, wanted }: { decision: Decision; wanted?: string }) {
  const tabs = useMe().isViewer ? (["record", "scenarios"] as const) : (Object.keys(TABS) as Tab[]);
  const current = tabs.find((tab) => tab === wanted) ?? (isOpen(decision) ? "questions" : "record");
  const { Screen } = TABS[current];

  const lead = (
    <div className="row small">
      <Status status={decision.status} />
      {decision.tags.map((tag) => (
        <Tag key={tag.id} tag={tag} />
      ))}
      Opened {day(decision.createdAt)}
    </div>
  );

  return (
    <Page title={decision.title} lead={lead} width="wide">
      <nav className="tabs" aria-label="This decision">
        {tabs.map((tab) => (
          <Link
            key={tab}
            href={`/decisions/${decision.id}/${tab}`}
            aria-current={tab === current ? "page" : undefined}
          >
            {TABS[tab].name}
          </Link>
        ))}
      </nav>
      {(decision.closingReason || decision.supersededById) && (
        <p className="notice">
          This decision is closed. {decision.closingReason}{" "}
          {decision.supersededById && (
            <Link href={`/decisions/${decision.supersededById}`}>See what replaced it</Link>
          )}
        </p>
      )}
      <Screen decision={decision} />
    </Page>
  );
}
