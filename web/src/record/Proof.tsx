import { useQuery } from "@apollo/client/react";
import { useEffect } from "react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { Decision } from "~/decision/decision";
import { download } from "~/lib/download";
import { useMe } from "~/session/me";
import { Action } from "~/ui/Action";
import { Dialog } from "~/ui/Dialog";
import { Form } from "~/ui/Form";
import { TextArea } from "~/ui/fields";
import { Loaded } from "~/ui/Loaded";
import { Problem } from "~/ui/Problem";
import { Section } from "~/ui/Section";

const PROOF = graphql(`
  query Proof($decisionId: ID!) {
    verifyDecision(decisionId: $decisionId) { problem entryCount signedCount }
    decision(decisionId: $decisionId) { id legalHold }
  }
`);

const RECEIPT = graphql(`
  mutation IssueReceipt($decisionId: ID!) { issueReceipt(decisionId: $decisionId) }
`);

const HOLD = graphql(`
  mutation SetLegalHold($decisionId: ID!, $held: Boolean!, $reason: String!) {
    setLegalHold(decisionId: $decisionId, held: $held, reason: $reason) { id }
  }
`);

const SIGNING_MS = 2000;

export function Proof({ decision }: { decision: Decision }) {
  const { role, isAdmin } = useMe();
  const decisionId = decision.id;
  const query = useQuery(PROOF, { variables: { decisionId } });
  const { startPolling, stopPolling, data } = query;
  const found = data?.verifyDecision;
  const isWaiting = found && !found.problem && found.signedCount < found.entryCount;

  useEffect(() => {
    if (!isWaiting) return;
    startPolling(SIGNING_MS);
    return stopPolling;
  }, [isWaiting, startPolling, stopPolling]);

  async function takeReceipt() {
    const { issueReceipt } = await mutate(RECEIPT, { decisionId });
    download(`${decision.title.slice(0, 80)} receipt.json`, "application/json", issueReceipt);
  }

  return (
    <Section title="Proof">
      <Loaded query={query}>
        {({ verifyDecision: { problem, entryCount, signedCount }, decision: held }) => (
          <>
            {problem ? (
              <Problem>This record has failed its check. {problem}</Problem>
            ) : (
              <p className="small">
                {signedCount === entryCount ? "All" : `So far ${signedCount} of`} {entryCount}{" "}
                entries match the signed log.
              </p>
            )}
            {held?.legalHold && <p className="notice">On legal hold: {held.legalHold}</p>}
            <div className="row">
              {role !== "PLANNER" && <Action run={takeReceipt}>Download receipt</Action>}
              {isAdmin && <Hold decisionId={decisionId} isHeld={Boolean(held?.legalHold)} />}
            </div>
            {role !== "PLANNER" && (
              <p className="quiet small">
                An auditor can check the receipt without this server, with <code>sie verify</code>.
              </p>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Hold({ decisionId, isHeld }: { decisionId: string; isHeld: boolean }) {
  const deed = isHeld ? "Release the hold" : "Place a legal hold";
  return (
    <Dialog button={deed} title={deed} look="plain">
      {(close) => (
        <Form
          submit="Confirm"
          onSubmit={(field) =>
            mutate(HOLD, { decisionId, held: !isHeld, reason: field("reason") }).then(close)
          }
        >
          <TextArea label="Why?" hint="A held record is never purged." name="reason" required />
        </Form>
      )}
    </Dialog>
  );
}
