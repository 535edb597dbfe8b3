import { useQuery } from "@apollo/client/react";
import { graphql } from "~/api/generated";
import { RESOLUTIONS } from "~/scenarios/Approve";
import { TradeOff } from "~/scenarios/TradeOff";
import { Loaded } from "~/ui/Loaded";
import { Said } from "~/ui/Said";

const APPROVAL = graphql(`
  query Approval($decisionId: ID!) {
    decision(decisionId: $decisionId) {
      id
      selectedScenario { id title optimizesFor sacrifices }
      approval {
        approvedBy { id name }
        approvedAt
        justification
        unresolved { question state note }
      }
    }
  }
`);

export function Approval({ decisionId }: { decisionId: string }) {
  return (
    <Loaded query={useQuery(APPROVAL, { variables: { decisionId } })}>
      {({ decision }) => {
        const { approval, selectedScenario: scenario } = decision ?? {};
        if (!approval || !scenario) return null;
        return (
          <section className="card stack">
            <p>
              <span className="badge good">Approved for execution</span>
            </p>
            <h2 className="ask">{scenario.title}</h2>
            <Said user={approval.approvedBy} at={approval.approvedAt}>
              {approval.justification && <p className="prose">{approval.justification}</p>}
            </Said>
            <TradeOff of={scenario} />
            {approval.unresolved.length > 0 && (
              <div className="stack tight">
                <h3>Unresolved questions, at approval</h3>
                <ul className="bullets">
                  {approval.unresolved.map(({ question, state, note }) => (
                    <li key={question}>
                      {question}{" "}
                      <span className={state === "RESOLVED" ? "badge good" : "badge warm"}>
                        {RESOLUTIONS[state]}
                      </span>
                      {note && <p className="quiet">{note}</p>}
                    </li>
                  ))}
                </ul>
              </div>
            )}
          </section>
        );
      }}
    </Loaded>
  );
}
