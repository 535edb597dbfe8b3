import { useQuery } from "@apollo/client/react";
import { Link } from "wouter";
import { ONCE_A_VISIT } from "~/api/client";
import { graphql } from "~/api/generated";
import type { PrecedentFragment } from "~/api/generated/graphql";
import { Section } from "~/ui/Section";
import { Result } from "./Outcome";

graphql(`
  fragment Precedent on Decision {
    id
    title
    outcome { succeeded summary }
    questionsThatMattered { id ask }
  }
`);

const SIMILAR = graphql(`
  query Similar($decisionId: ID!) {
    decision(decisionId: $decisionId) { id similarDecisions(first: 3) { ...Precedent } }
  }
`);

export function Similar({ decisionId }: { decisionId: string }) {
  const { data } = useQuery(SIMILAR, { variables: { decisionId }, ...ONCE_A_VISIT });
  const found = data?.decision?.similarDecisions;
  if (!found?.length) return null;
  return (
    <Section title="Decisions like this">
      <Precedents found={found} />
    </Section>
  );
}

export function Precedents({ found }: { found: PrecedentFragment[] }) {
  return found.map(({ id, title, outcome, questionsThatMattered }) => (
    <div key={id} className="stack tight small">
      <Link href={`/decisions/${id}/record`}>{title}</Link>
      {outcome && (
        <p>
          <Result succeeded={outcome.succeeded} /> {outcome.summary}
        </p>
      )}
      {questionsThatMattered.map((question) => (
        <p key={question.id} className="quiet">
          This mattered: {question.ask}
        </p>
      ))}
    </div>
  ));
}
