import { readOnce } from "~/api/client";
import { graphql } from "~/api/generated";
import { Brief } from "~/decision/Brief";
import type { Decision } from "~/decision/decision";
import { Alerts } from "~/hindsight/Alerts";
import { Outcome } from "~/hindsight/Outcome";
import { download } from "~/lib/download";
import { useMe } from "~/session/me";
import { Action } from "~/ui/Action";
import { Section } from "~/ui/Section";
import { Approval } from "./Approval";
import { Comments } from "./Comments";
import { Judgments } from "./Judgments";
import { LaterQuestions } from "./LaterQuestions";
import { Proof } from "./Proof";
import { StateVector } from "./StateVector";
import { Timeline } from "./Timeline";

const EXPORT = graphql(`
  query ExportDecision($decisionId: ID!) { exportDecision(decisionId: $decisionId) }
`);

export function DecisionRecord({ decision }: { decision: Decision }) {
  const { isViewer } = useMe();
  const decisionId = decision.id;

  async function exportRecord() {
    const { exportDecision } = await readOnce(EXPORT, { decisionId });
    download(`${decision.title.slice(0, 80)}.md`, "text/markdown", exportDecision);
  }

  return (
    <div className="with-aside">
      <div className="document">
        {decision.approvedAt && (
          <>
            <Alerts decision={decision} />
            <Approval decisionId={decisionId} />
            <Outcome decision={decision} />
          </>
        )}
        <Brief decision={decision} />
        {!isViewer && (
          <>
            <StateVector decisionId={decisionId} />
            <Judgments decisionId={decisionId} />
            <LaterQuestions decisionId={decisionId} />
            <Comments decision={decision} />
          </>
        )}
      </div>
      <aside>
        <div className="row">
          <Action run={exportRecord}>Export Markdown</Action>
          <button type="button" onClick={() => print()}>
            Print
          </button>
        </div>
        {!isViewer && <Proof decision={decision} />}
        <Section title="Timeline">
          <Timeline decisionId={decisionId} />
        </Section>
      </aside>
    </div>
  );
}
