import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { DECISIONS } from "~/decisions/DecisionRows";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { Select, TextArea } from "~/ui/fields";
import { Search } from "~/ui/Search";
import { Section } from "~/ui/Section";
import { type Decision, isOpen } from "./decision";

const WITHDRAW = graphql(`
  mutation WithdrawDecision($decisionId: ID!, $reason: String!) {
    withdrawDecision(decisionId: $decisionId, reason: $reason) { id }
  }
`);

export const SUPERSEDE = graphql(`
  mutation SupersedeDecision($decisionId: ID!, $successorId: ID!, $reason: String) {
    supersedeDecision(decisionId: $decisionId, successorId: $successorId, reason: $reason) { id }
  }
`);

export function Closing({ decision }: { decision: Decision }) {
  if (!isOpen(decision) && decision.status !== "APPROVED") return null;
  const withdraw = (field: Fields) =>
    mutate(WITHDRAW, { decisionId: decision.id, reason: field("reason") });

  return (
    <Section title="Close this decision" lead="Its record stays. This cannot be undone.">
      <div className="row">
        {isOpen(decision) && (
          <Dialog button="Withdraw" title="Withdraw this decision">
            {() => (
              <Form submit="Withdraw decision" look="danger" onSubmit={withdraw}>
                <TextArea label="Why?" name="reason" required />
              </Form>
            )}
          </Dialog>
        )}
        <Dialog button="Replace with another" title="Replace this decision">
          {() => <Succession decisionId={decision.id} />}
        </Dialog>
      </div>
    </Section>
  );
}

function Succession({ decisionId }: { decisionId: string }) {
  const [search, setSearch] = useState("");
  const found = useQuery(DECISIONS, { variables: { search: search || null } }).data;
  const others = (found?.decisions.edges ?? [])
    .filter(({ node }) => node.id !== decisionId)
    .map(({ node }) => [node.id, node.title]);
  const supersede = (field: Fields) =>
    mutate(SUPERSEDE, { decisionId, successorId: field("next"), reason: field("reason") || null });

  return (
    <>
      <Search label="Search decisions" onSearch={setSearch} />
      <Form submit="Replace decision" look="danger" onSubmit={supersede}>
        <Select
          label="Which decision takes its place?"
          name="next"
          required
          choices={{ "": "Choose a decision", ...Object.fromEntries(others) }}
        />
        <TextArea label="Why?" name="reason" />
      </Form>
    </>
  );
}
