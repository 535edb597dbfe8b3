import { useQuery } from "@apollo/client/react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { Decision } from "~/decision/decision";
import { day } from "~/lib/dates";
import { useMe } from "~/session/me";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { Select, TextArea } from "~/ui/fields";
import { Said } from "~/ui/Said";
import { Section } from "~/ui/Section";

const OUTCOME = graphql(`
  query Outcome($decisionId: ID!) {
    decision(decisionId: $decisionId) {
      id
      approval { reviewDate }
      outcome { succeeded summary recordedAt recordedBy { id name } }
    }
  }
`);

const RECORD = graphql(`
  mutation RecordOutcome($input: OutcomeInput!) { recordOutcome(input: $input) { id } }
`);

const RESULTS = { "": "Choose one", yes: "It succeeded", no: "It did not succeed" };
const TELLERS = new Set(["INITIATOR", "REVIEWER", "APPROVER"]);

export function Result({ succeeded }: { succeeded: boolean }) {
  return (
    <span className={succeeded ? "badge good" : "badge warm"}>
      {succeeded ? RESULTS.yes : RESULTS.no}
    </span>
  );
}

export function Outcome({ decision }: { decision: Decision }) {
  const { isAdmin, canWrite } = useMe();
  const decisionId = decision.id;
  const query = useQuery(OUTCOME, { variables: { decisionId }, fetchPolicy: "no-cache" });
  const { outcome, approval } = query.data?.decision ?? {};
  const mayTell = isAdmin || (canWrite && TELLERS.has(decision.me.role ?? ""));
  const record = (field: Fields) =>
    mutate(RECORD, {
      input: { decisionId, summary: field("summary"), succeeded: field("result") === "yes" },
    });

  const form = mayTell && (
    <Dialog button={outcome ? "Revise the outcome" : "Record the outcome"} title="The outcome">
      {(close) => (
        <Form submit="Save the outcome" onSubmit={(field) => record(field).then(close)}>
          <Select
            label="Did it do what it was meant to?"
            name="result"
            choices={RESULTS}
            required
          />
          <TextArea
            label="What happened?"
            hint="Later decisions’ questions may quote this, so give the figures."
            name="summary"
            required
          />
        </Form>
      )}
    </Dialog>
  );

  return (
    <Section title="How it turned out" actions={form}>
      {outcome ? (
        <Said user={outcome.recordedBy} at={outcome.recordedAt}>
          <p className="prose">
            <Result succeeded={outcome.succeeded} /> {outcome.summary}
          </p>
        </Said>
      ) : (
        <p className="quiet">
          Not recorded yet.{" "}
          {approval?.reviewDate && `Its review is on ${day(approval.reviewDate)}.`}
        </p>
      )}
    </Section>
  );
}
