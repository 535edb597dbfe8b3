import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { sentence } from "~/lib/words";
import { useColleagues } from "~/people/users";
import { Action } from "~/ui/Action";
import { Dialog } from "~/ui/Dialog";
import { Form } from "~/ui/Form";
import { Select } from "~/ui/fields";
import { Person } from "~/ui/Person";
import { Section } from "~/ui/Section";
import { type Decision, isOpen } from "./decision";
import { Invite } from "./Invite";

const REMOVE = graphql(`
  mutation RemoveCollaborator($decisionId: ID!, $userId: ID!) {
    removeCollaborator(decisionId: $decisionId, userId: $userId) { id }
  }
`);

const REPLACE = graphql(`
  mutation ReplaceCollaborator($decisionId: ID!, $userId: ID!, $successorId: ID!) {
    replaceCollaborator(decisionId: $decisionId, userId: $userId, successorId: $successorId) { id }
  }
`);

export function Collaborators({ decision }: { decision: Decision }) {
  const canChange = decision.me.canManage && isOpen(decision);
  return (
    <Section
      title="People"
      lead="Where no approver is named, the initiator approves."
      actions={canChange && <Invite decision={decision} />}
    >
      <ul className="rows">
        {decision.collaborators.map(({ user, role }) => {
          const seat = { decisionId: decision.id, userId: user.id };
          return (
            <li key={user.id}>
              <Person user={user} detail={sentence(role)} />
              {canChange && (
                <Dialog
                  button="Hand over"
                  label={`Hand over ${user.name}’s part`}
                  look="plain"
                  title={`Hand over ${user.name}’s part`}
                >
                  {(close) => <Handover seat={seat} onDone={close} />}
                </Dialog>
              )}
              {canChange && role !== "INITIATOR" && (
                <Action look="plain" label={`Remove ${user.name}`} run={() => mutate(REMOVE, seat)}>
                  Remove
                </Action>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

type HandoverProps = { seat: { decisionId: string; userId: string }; onDone: () => void };

function Handover({ seat, onDone }: HandoverProps) {
  const colleagues = useColleagues([seat.userId]);
  return (
    <Form
      submit="Hand over"
      onSubmit={(field) => mutate(REPLACE, { ...seat, successorId: field("user") }).then(onDone)}
    >
      <Select
        label="Who takes over?"
        hint="The person who hands over becomes an observer. What they said stays on the record."
        name="user"
        required
        choices={{ "": "Choose a colleague", ...colleagues }}
      />
    </Form>
  );
}
