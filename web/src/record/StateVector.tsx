import { useQuery } from "@apollo/client/react";
import { graphql } from "~/api/generated";
import { Bullets } from "~/ui/Bullets";
import { Loaded } from "~/ui/Loaded";
import { Section } from "~/ui/Section";

const STATE_VECTOR = graphql(`
  query StateVector($decisionId: ID!) {
    problemStateVector(decisionId: $decisionId) {
      strategicPriorities
      acknowledgedTradeoffs
      unresolvedUncertainties
    }
  }
`);

const PARTS = [
  ["strategicPriorities", "What comes first"],
  ["acknowledgedTradeoffs", "What we would give up"],
  ["unresolvedUncertainties", "What we do not know yet"],
] as const;

export function StateVector({ decisionId }: { decisionId: string }) {
  return (
    <Section title="Where we stand" lead="The problem state vector: only what people have said.">
      <Loaded query={useQuery(STATE_VECTOR, { variables: { decisionId } })}>
        {({ problemStateVector: vector }) =>
          vector ? (
            <dl className="stack">
              {PARTS.map(([part, name]) => (
                <div key={part}>
                  <dt>{name}</dt>
                  <dd>
                    {vector[part].length > 0 ? <Bullets lines={vector[part]} /> : "Nothing said."}
                  </dd>
                </div>
              ))}
            </dl>
          ) : (
            <p className="quiet">This fills in with the first answer that you may read.</p>
          )
        }
      </Loaded>
    </Section>
  );
}
