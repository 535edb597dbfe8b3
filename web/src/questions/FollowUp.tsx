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

export function FollowUp({ decisionId }: { decisionId: string }) {
  const [isWanted, setWanted] = useState(false);
  return (
    <details onToggle={(event) => setWanted(event.currentTarget.open)}>
      <summary>Go deeper with a follow-up question (optional)</summary>
      {isWanted && <NextQuestion decisionId={decisionId} />}
    </details>
  );
}

function NextQuestion({ decisionId }: { decisionId: string }) {
  return (
    <Loaded query={useQuery(NEXT, { variables: { decisionId } })}>
      {({ nextQuestion }) =>
        nextQuestion ? (
          <QuestionCard key={nextQuestion.id} question={nextQuestion} canAnswer />
        ) : (
          <p className="quiet">There is nothing further to ask.</p>
        )
      }
    </Loaded>
  );
}
