import { useId } from "react";
import type { ScenarioFragment } from "~/api/generated/graphql";
import type { Decision } from "~/decision/decision";
import { Citation } from "~/documents/Citation";
import { sentence } from "~/lib/words";
import { Approve } from "./Approve";
import { Assess, Assessment } from "./Assess";
import { Compared } from "./Compared";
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
        {scenario.perspectives.map(({ domain, text, contextSnippets }) => (
          <div key={domain} className="stack tight">
            <h3>{sentence(domain)}</h3>
            <p className="prose">{text}</p>
            <div className="row small">
              {contextSnippets.map((snippet) => (
                <Citation key={JSON.stringify(snippet.metadata)} snippet={snippet} />
              ))}
            </div>
          </div>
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
