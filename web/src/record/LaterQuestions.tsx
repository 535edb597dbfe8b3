import { useQuery } from "@apollo/client/react";
import { graphql } from "~/api/generated";
import { day } from "~/lib/dates";
import { Bullets } from "~/ui/Bullets";
import { Section } from "~/ui/Section";

const LATER = graphql(`
  query LaterQuestions($decisionId: ID!) {
    decision(decisionId: $decisionId) { id laterQuestions { premise ask addedAt } }
  }
`);

export function LaterQuestions({ decisionId }: { decisionId: string }) {
  const later = useQuery(LATER, { variables: { decisionId } }).data?.decision?.laterQuestions;
  if (!later?.[0]) return null;
  return (
    <Section
      title="Questions added later"
      lead={`A model wrote these on ${day(later[0].addedAt)}. Nobody was asked them at the time.`}
    >
      <Bullets lines={later.map(({ premise, ask }) => `${premise ?? ""} ${ask}`)} />
    </Section>
  );
}
