import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { QuestionFragment } from "~/api/generated/graphql";
import { useTask } from "~/lib/useTask";
import { Problem } from "~/ui/Problem";
import { Toggle } from "~/ui/Toggle";

const RATE = graphql(`
  mutation RateQuestion($questionId: ID!, $impactRating: Int!) {
    flagImpactfulQuestion(questionId: $questionId, impactRating: $impactRating) { success }
  }
`);

const SCALE = ["Not at all", "A little", "Somewhat", "A lot", "It changed my thinking"];
const QUESTION = "How much did this question matter?";

export function Rating({ question }: { question: QuestionFragment }) {
  const { start, pending, problem } = useTask<number>();
  const chosen = pending ?? question.impactRating;
  const rate = (impactRating: number) =>
    start(() => mutate(RATE, { questionId: question.id, impactRating }), impactRating);

  return (
    <div className="row small">
      <span className="quiet">{QUESTION}</span>
      <fieldset className="segments" aria-label={QUESTION}>
        {SCALE.map((meaning, index) => (
          <button
            key={meaning}
            type="button"
            title={meaning}
            aria-label={`${index + 1}: ${meaning}`}
            aria-pressed={chosen === index + 1}
            onClick={() => rate(index + 1)}
          >
            {index + 1}
          </button>
        ))}
      </fieldset>
      {chosen && <span className="quiet">{SCALE[chosen - 1]}</span>}
      <Problem>{problem}</Problem>
    </div>
  );
}

const CHANGE = graphql(`
  mutation StateChange($questionId: ID!, $isOn: Boolean!) {
    stateDecisionChange(questionId: $questionId, ledToDecisionChange: $isOn) { success }
  }
`);

export function ChangedIt({ question }: { question: QuestionFragment }) {
  return (
    <div className="small quiet">
      <Toggle
        label="It changed the decision"
        isOn={Boolean(question.ledToDecisionChange)}
        save={(isOn) => mutate(CHANGE, { questionId: question.id, isOn })}
      />
    </div>
  );
}
