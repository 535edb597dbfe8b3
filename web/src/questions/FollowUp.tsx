import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { graphql } from "~/api/generated";
import { Loaded } from "~/ui/Loaded";
import { QuestionCard } from "./QuestionCard";

const NEXT = graphql(`
  query NextQuestion($decisionId: ID!) {
    nextQuestion(decisionId: $decisionId) { ...Question }
  }
`);

/** `listed` are on the screen already, as a follow-up is once a colleague has answered it. */
type Props = { decisionId: string; listed: { id: string }[] };

export function FollowUp({ decisionId, listed }: Props) {
  const [isWanted, setWanted] = useState(false);
  const next = useQuery(NEXT, { variables: { decisionId } }).data?.nextQuestion;
  // A document that differs from one's own answer is worth seeing without asking for more.
  if (next?.kind === "critic" && !isWanted) {
    return <QuestionCard key={next.id} question={next} canAnswer />;
  }
  return (
    <details onToggle={(event) => setWanted(event.currentTarget.open)}>
      <summary>Go deeper with a follow-up question (optional)</summary>
      {isWanted && <NextQuestion decisionId={decisionId} listed={listed} />}
    </details>
  );
}

function NextQuestion({ decisionId, listed }: Props) {
  return (
    <Loaded query={useQuery(NEXT, { variables: { decisionId } })}>
      {({ nextQuestion }) => {
        if (!nextQuestion) return <p className="quiet">There is nothing further to ask.</p>;
        if (listed.some(({ id }) => id === nextQuestion.id)) {
          return <p className="quiet">First answer “{nextQuestion.ask}”, above.</p>;
        }
        return <QuestionCard key={nextQuestion.id} question={nextQuestion} canAnswer />;
      }}
    </Loaded>
  );
}
