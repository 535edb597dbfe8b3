import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { Action } from "~/ui/Action";

const REGENERATE = graphql(`
  mutation RegenerateQuestions($decisionId: ID!) {
    regenerateSocraticQuestions(decisionId: $decisionId) { id }
  }
`);

export function Regenerate({ decisionId }: { decisionId: string }) {
  return (
    <div className="row">
      <p className="quiet small">
        Added documents since? Until the first answer, the questions can be drawn again.
      </p>
      <Action run={() => mutate(REGENERATE, { decisionId })}>Draw them again</Action>
    </div>
  );
}
