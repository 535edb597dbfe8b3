import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { ScenarioFragment } from "~/api/generated/graphql";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { readWording, Wording } from "./Wording";

const REVISE = graphql(`
  mutation ReviseScenario($scenarioId: ID!, $input: ScenarioInput!) {
    reviseScenario(scenarioId: $scenarioId, input: $input) { id }
  }
`);

export function ReviseScenario({ scenario }: { scenario: ScenarioFragment }) {
  const revise = (field: Fields) =>
    mutate(REVISE, { scenarioId: scenario.id, input: readWording(field, scenario) });
  return (
    <Dialog button="Edit" look="plain" title="Edit this scenario">
      {(close) => (
        <Form submit="Save scenario" onSubmit={(field) => revise(field).then(close)}>
          <Wording scenario={scenario} />
        </Form>
      )}
    </Dialog>
  );
}
