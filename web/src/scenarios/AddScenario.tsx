import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { Select } from "~/ui/fields";
import { readWording, Wording } from "./Wording";

const TEMPLATES = graphql(`
  query ScenarioTemplates { scenarioTemplates { id title } }
`);

const ADD = graphql(`
  mutation AddScenario($decisionId: ID!, $input: ScenarioInput, $templateId: ID) {
    addScenario(decisionId: $decisionId, input: $input, templateId: $templateId) { id }
  }
`);

export function AddScenario({ decisionId }: { decisionId: string }) {
  return (
    <Dialog button="Add a scenario" title="Add a scenario">
      {(close) => <NewScenario decisionId={decisionId} onDone={close} />}
    </Dialog>
  );
}

function NewScenario({ decisionId, onDone }: { decisionId: string; onDone: () => void }) {
  const templates = useQuery(TEMPLATES).data?.scenarioTemplates ?? [];
  const [templateId, setTemplateId] = useState("");

  async function add(field: Fields) {
    const source = templateId ? { templateId } : { input: readWording(field) };
    await mutate(ADD, { decisionId, ...source });
    onDone();
  }

  return (
    <Form submit="Add scenario" onSubmit={add}>
      {templates.length > 0 && (
        <Select
          label="Template"
          choices={{
            "": "None: I will write it",
            ...Object.fromEntries(templates.map(({ id, title }) => [id, title])),
          }}
          onChange={(event) => setTemplateId(event.target.value)}
        />
      )}
      {!templateId && <Wording />}
    </Form>
  );
}
