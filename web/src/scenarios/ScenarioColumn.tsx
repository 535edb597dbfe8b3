import { useId } from "react";
import type { ScenarioFragment } from "~/api/generated/graphql";
import type { Decision } from "~/decision/decision";
import { Approve } from "./Approve";
import { Assess, Assessment } from "./Assess";
import { Compared } from "./Compared";
import { Perspective } from "./Perspective";
import { ReviseScenario } from "./ReviseScenario";

type Props = { decision: Decision; scenario: ScenarioFragment; all: ScenarioFragment[] };

/** Each child takes one row of the board's grid, so that like stands level with like. */
export function ScenarioColumn({ decision, scenario, all }: Props) {
  const titleId = useId();
  const { canEditScenarios, canApprove } = decision.me;
  return (
    <article className="card scenario" aria-labelledby={titleId}>
      <header className="stack tight">
        <h2 id={titleId}>{scenario.title}</h2>
        {scenario.isSelected && (
          <p>
            <span className="badge good">Approved for execution</span>
          </p>
        )}
        {scenario.description && <p className="prose quiet">{scenario.description}</p>}
        {scenario.writtenBy && <p className="quiet small">Edited by {scenario.writtenBy.name}</p>}
      </header>
      <Compared heading="What we optimise for" part="optimizesFor" scenario={scenario} all={all} />
      <Compared heading="What we sacrifice" part="sacrifices" scenario={scenario} all={all} />
      <Compared
        heading="Unresolved questions"
        part="unresolvedQuestions"
        scenario={scenario}
        all={all}
      />
      <div className="perspectives">
        {scenario.perspectives.map((view) => (
          <Perspective key={view.domain} view={view} all={all} />
        ))}
      </div>
      <footer className="stack">
        <Assessment scenario={scenario} />
        <div className="row">
          {canApprove && <Approve decisionId={decision.id} scenario={scenario} />}
          {canEditScenarios && <ReviseScenario scenario={scenario} />}
          {canEditScenarios && <Assess scenario={scenario} />}
        </div>
      </footer>
    </article>
  );
}
