import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { InvestigationStrategy, QuestionFragment } from "~/api/generated/graphql";
import { useColleagues } from "~/people/users";
import { Form } from "~/ui/Form";
import { Checkbox, Input, Select } from "~/ui/fields";
import type { AnswerDraft } from "./useAnswerDraft";

const CAPTURE = graphql(`
  mutation CaptureJudgment($input: HumanJudgmentInput!) {
    captureHumanJudgment(input: $input) { success }
  }
`);

const PROMPTS: Record<InvestigationStrategy, string> = {
  NAME: "A name is enough",
  NUMBER: "A number is enough",
  DATE: "A date is enough",
  CHOICE: "Say which, and why if you like",
  CONFIRMATION: "Yes or no is enough",
  DESCRIPTION: "A line is enough",
};

type Props = {
  question: QuestionFragment;
  draft: AnswerDraft;
  isRevision: boolean;
  onDone: () => void;
};

export function AnswerForm({ question, draft, isRevision, onDone }: Props) {
  const { userResponse, needsMoreData, dataOwnerId, dataDue, idempotencyKey } = draft.fields;

  async function save() {
    const request = needsMoreData && { dataOwnerId: dataOwnerId || null, dataDue: dataDue || null };
    await mutate(CAPTURE, {
      input: { questionId: question.id, userResponse, needsMoreData, idempotencyKey, ...request },
    });
    onDone();
  }

  const beside = (
    <>
      {isRevision && (
        <button type="button" className="plain" onClick={onDone}>
          Cancel
        </button>
      )}
      <Checkbox
        label="I need more data"
        checked={needsMoreData}
        onChange={(event) => draft.change({ needsMoreData: event.target.checked })}
      />
    </>
  );

  return (
    <Form submit="Save answer" look="ordinary" onSubmit={save} beside={beside}>
      <textarea
        aria-label="Your answer"
        dir="auto"
        placeholder={needsMoreData ? "What is missing? (optional)" : PROMPTS[question.strategy]}
        required={!needsMoreData}
        value={userResponse}
        onChange={(event) => draft.change({ userResponse: event.target.value })}
      />
      {needsMoreData && <DataRequest draft={draft} />}
    </Form>
  );
}

function DataRequest({ draft }: { draft: AnswerDraft }) {
  return (
    <div className="columns">
      <Select
        label="Who will get it?"
        choices={{ "": "Not decided", ...useColleagues() }}
        value={draft.fields.dataOwnerId}
        onChange={(event) => draft.change({ dataOwnerId: event.target.value })}
      />
      <Input
        label="By when?"
        type="date"
        value={draft.fields.dataDue}
        onChange={(event) => draft.change({ dataDue: event.target.value })}
      />
    </div>
  );
}
