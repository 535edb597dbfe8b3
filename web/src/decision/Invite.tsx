import { Link } from "wouter";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { CollaboratorRole } from "~/api/generated/graphql";
import { useColleagues } from "~/people/users";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { Select } from "~/ui/fields";
import { type Decision, PARTS } from "./decision";

const ADD = graphql(`
  mutation AddCollaborator($decisionId: ID!, $userId: ID!, $role: CollaboratorRole!) {
    addCollaborator(decisionId: $decisionId, userId: $userId, role: $role) { id }
  }
`);

export function Invite({ decision }: { decision: Decision }) {
  return (
    <Dialog button="Invite" title="Invite a colleague">
      {(close) => <Invitation decision={decision} onDone={close} />}
    </Dialog>
  );
}

function Invitation({ decision, onDone }: { decision: Decision; onDone: () => void }) {
  const initiators = decision.collaborators.filter(({ role }) => role === "INITIATOR");
  const colleagues = useColleagues(initiators.map(({ user }) => user.id));

  async function invite(field: Fields) {
    const role = field("part") as CollaboratorRole;
    await mutate(ADD, { decisionId: decision.id, userId: field("user"), role });
    onDone();
  }

  return (
    <Form submit="Send invitation" onSubmit={invite}>
      <Select
        label="Colleague"
        hint="Choose someone who already takes part to change their part."
        name="user"
        required
        choices={{ "": "Choose a colleague", ...colleagues }}
      />
      <Select label="Their part" name="part" choices={PARTS} />
      <p className="quiet small">
        Someone missing? An Admin can add them under <Link href="/people">People</Link>.
      </p>
    </Form>
  );
}
