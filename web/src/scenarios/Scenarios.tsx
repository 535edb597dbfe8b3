import { useQuery } from "@apollo/client/react";
import { useEffect, useEffectEvent } from "react";
import { Link } from "wouter";
import { mutate } from "~/api/client";
import { type Decision, isOpen } from "~/decision/decision";
import { useTask } from "~/lib/useTask";
import { useMe } from "~/session/me";
import { Action } from "~/ui/Action";
import { Empty } from "~/ui/Empty";
import { Loaded } from "~/ui/Loaded";
import { Problem } from "~/ui/Problem";
import { AddScenario } from "./AddScenario";
import { BOARD, GENERATE } from "./board";
import { ScenarioColumn } from "./ScenarioColumn";

export function Scenarios({ decision }: { decision: Decision }) {
  if (decision.gate.open) return <Board decision={decision} />;
  return (
    <Empty title="The questions come first">
      {decision.gate.reason}{" "}
      <Link href={`/decisions/${decision.id}/questions`}>Go to the questions</Link>
    </Empty>
  );
}

function Board({ decision }: { decision: Decision }) {
  const me = useMe();
  const variables = { decisionId: decision.id };
  const canGenerate = me.canWrite && decision.me.role !== "OBSERVER" && isOpen(decision);
  const generate = () => mutate(GENERATE, variables);

  return (
    <Loaded query={useQuery(BOARD, { variables })}>
      {({ decision: board }) => {
        const scenarios = board?.scenarios ?? [];
        if (canGenerate && !board?.synthesis) return <FirstGeneration generate={generate} />;
        if (scenarios.length === 0) {
          return <Empty title="No scenarios yet">They appear once a responder opens them.</Empty>;
        }
        return (
          <>
            {canGenerate && !board?.synthesis?.isCurrent && (
              <div className="notice spread">
                Answers have changed since these scenarios were drawn up.
                <Action run={generate}>Bring in the new answers</Action>
              </div>
            )}
            <div className="spread">
              <p className="quiet">
                None is recommended, and their order is shuffled for each reader.{" "}
                <span className="differs">Shaded lines</span> differ between them.
              </p>
              {decision.me.canEditScenarios && <AddScenario decisionId={decision.id} />}
            </div>
            <div className="board">
              {scenarios.map((scenario) => (
                <ScenarioColumn
                  key={scenario.id}
                  decision={decision}
                  scenario={scenario}
                  all={scenarios}
                />
              ))}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

function FirstGeneration({ generate }: { generate: () => Promise<unknown> }) {
  const { start, problem } = useTask();
  const begin = useEffectEvent(() => void start(generate));
  useEffect(() => begin(), []);

  return (
    <div className="empty">
      {problem ? (
        <>
          <Problem>{problem}</Problem>
          <Action run={generate}>Try again</Action>
        </>
      ) : (
        <p role="status">Drawing up scenarios from your answers and documents…</p>
      )}
    </div>
  );
}
