import { useQuery } from "@apollo/client/react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { Dialog } from "~/ui/Dialog";
import { Form } from "~/ui/Form";
import { Input } from "~/ui/fields";
import { Loaded } from "~/ui/Loaded";
import { Section } from "~/ui/Section";
import { Toggle } from "~/ui/Toggle";

const TENANT = graphql(`
  query Tenant { tenant { id name routineMaySkipGate } }
`);

const UPDATE = graphql(`
  mutation UpdateTenant($name: String, $routineMaySkipGate: Boolean) {
    updateTenant(name: $name, routineMaySkipGate: $routineMaySkipGate) { id }
  }
`);

export function Organisation() {
  return (
    <Loaded query={useQuery(TENANT)}>
      {({ tenant }) => (
        <Section title="Organisation" lead={tenant.name} actions={<Rename name={tenant.name} />}>
          <Toggle
            label="Let routine decisions skip the questions. Each skip is recorded."
            isOn={tenant.routineMaySkipGate}
            save={(routineMaySkipGate) => mutate(UPDATE, { routineMaySkipGate })}
          />
        </Section>
      )}
    </Loaded>
  );
}

function Rename({ name }: { name: string }) {
  return (
    <Dialog button="Rename" title="Rename the organisation">
      {(close) => (
        <Form
          submit="Save name"
          onSubmit={(field) => mutate(UPDATE, { name: field("name") }).then(close)}
        >
          <Input label="Name" name="name" required autoFocus defaultValue={name} />
        </Form>
      )}
    </Dialog>
  );
}
