import { useQuery } from "@apollo/client/react";
import { mutate, refresh } from "~/api/client";
import { graphql } from "~/api/generated";
import type { DocumentLabelsFragment } from "~/api/generated/graphql";
import { useTask } from "~/lib/useTask";
import { sentence } from "~/lib/words";
import { Action } from "~/ui/Action";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { Input, Select } from "~/ui/fields";
import { Problem } from "~/ui/Problem";
import { upload } from "./upload";

graphql(`
  fragment DocumentLabels on Document { id title path documentType date severity domain version }
`);

export const DOMAINS = graphql(`
  query Domains { domains }
`);

const UPDATE = graphql(`
  mutation UpdateDocument($documentId: ID!, $input: DocumentLabelsInput!) {
    updateDocument(documentId: $documentId, input: $input) { id }
  }
`);

const WITHDRAW = graphql(`
  mutation WithdrawDocument($documentId: ID!) { withdrawDocument(documentId: $documentId) { id } }
`);

const TYPES = ["board_memo", "incident_report", "capacity_report", "budget_snapshot", "other"];
const SEVERITIES = { "": "None", low: "Low", medium: "Medium", high: "High", critical: "Critical" };

type Props = { document: DocumentLabelsFragment };

export function EditDocument({ document }: Props) {
  return (
    <Dialog button="Edit" label={`Edit ${document.title}`} look="plain" title="Edit document">
      {(close) => (
        <>
          <Labels document={document} onDone={close} />
          <Replacement document={document} />
        </>
      )}
    </Dialog>
  );
}

function Labels({ document, onDone }: Props & { onDone: () => void }) {
  const domains = useQuery(DOMAINS).data?.domains ?? [];
  const types = Object.fromEntries(
    [...TYPES, document.documentType].map((it) => [it, sentence(it)]),
  );

  async function save(field: Fields) {
    const input = {
      title: field("title"),
      documentType: field("type"),
      date: field("date") || null,
      severity: field("severity") || null,
      domain: field("domain") || null,
    };
    await mutate(UPDATE, { documentId: document.id, input });
    onDone();
  }

  return (
    <Form submit="Save document" onSubmit={save}>
      <Input label="Title" name="title" required defaultValue={document.title} />
      <div className="columns">
        <Select label="Type" name="type" choices={types} defaultValue={document.documentType} />
        <Input label="Date" name="date" type="date" defaultValue={document.date ?? ""} />
        <Input
          label="Domain"
          hint="Hides it from Planners of other domains."
          name="domain"
          suggestions={domains}
          defaultValue={document.domain ?? ""}
        />
        <Select
          label="Severity"
          hint="For an incident."
          name="severity"
          choices={SEVERITIES}
          defaultValue={document.severity ?? ""}
        />
      </div>
    </Form>
  );
}

function Replacement({ document }: Props) {
  const { start, isBusy, problem } = useTask();
  const replace = (file?: File) =>
    file && start(() => upload({ file, path: file.name }, document.id).then(refresh));

  return (
    <details>
      <summary>Replace or withdraw</summary>
      <div className="stack">
        <Input
          label="Upload a newer version"
          hint={isBusy ? "Reading it…" : `This is version ${document.version}.`}
          type="file"
          onChange={(event) => replace(event.target.files?.[0])}
        />
        <Problem>{problem}</Problem>
        <div className="row">
          <Action look="danger" run={() => mutate(WITHDRAW, { documentId: document.id })}>
            Withdraw document
          </Action>
          <p className="quiet small">Past decisions keep what they cited.</p>
        </div>
      </div>
    </details>
  );
}
