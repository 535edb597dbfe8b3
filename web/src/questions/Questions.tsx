import { useQuery } from "@apollo/client/react";
import { Brief } from "~/decision/Brief";
import type { Decision } from "~/decision/decision";
import { Similar } from "~/hindsight/Similar";
import { useStored } from "~/lib/useStored";
import { useMe } from "~/session/me";
import { Empty } from "~/ui/Empty";
import { Loaded } from "~/ui/Loaded";
import { FollowUp } from "./FollowUp";
import { Gate } from "./Gate";
import { INQUIRY, type Inquiry } from "./inquiry";
import { OneAtATime } from "./OneAtATime";
import { Progress } from "./Progress";
import { QuestionCard } from "./QuestionCard";
import { Regenerate } from "./Regenerate";
import { StancePrompt } from "./StancePrompt";

export function Questions({ decision }: { decision: Decision }) {
  return (
    <Loaded query={useQuery(INQUIRY, { variables: { decisionId: decision.id } })}>
      {({ decision: inquiry }) => inquiry && <Screen decision={decision} inquiry={inquiry} />}
    </Loaded>
  );
}

function Screen({ decision, inquiry }: { decision: Decision; inquiry: Inquiry }) {
  const me = useMe();
  const [isOneAtATime, setOneAtATime] = useStored<boolean>("one-at-a-time");
  const { questions, progress, stances } = inquiry;
  const { canAnswer, role } = decision.me;

  const mine = progress.find(({ user }) => user.id === me.id);
  const hasNotBegun = canAnswer && mine?.answeredQuestionIds.length === 0;
  const hasFinished = canAnswer && mine?.awaitedQuestionIds.length === 0;
  const isUntouched = questions.every(({ answeredBy }) => answeredBy.length === 0);

  const cards = questions.map((question, index) => (
    <QuestionCard
      key={question.id}
      question={question}
      number={index + 1}
      canAnswer={canAnswer}
      isDisputed={inquiry.disagreements.some((it) => it.question.id === question.id)}
    />
  ));

  return (
    <div className="with-aside">
      <div className="stack">
        <div className="spread">
          <p className="quiet">
            {canAnswer
              ? "You see colleagues’ answers to a question once you have given your own."
              : "These are the questions and the answers that you may read."}
          </p>
          <fieldset className="segments" aria-label="Show the questions">
            <button type="button" aria-pressed={!isOneAtATime} onClick={() => setOneAtATime(false)}>
              Together
            </button>
            <button type="button" aria-pressed={!!isOneAtATime} onClick={() => setOneAtATime(true)}>
              One at a time
            </button>
          </fieldset>
        </div>
        {hasNotBegun && <StancePrompt decision={decision} stances={stances} moment="BEFORE" />}
        {questions.length === 0 ? (
          <Empty title="No questions for you">They cite documents outside your domains.</Empty>
        ) : isOneAtATime ? (
          <OneAtATime
            cards={cards}
            start={questions.findIndex(({ id }) => mine?.awaitedQuestionIds.includes(id))}
          />
        ) : (
          cards
        )}
        {hasFinished && <FollowUp decisionId={decision.id} listed={questions} />}
        {hasFinished && <StancePrompt decision={decision} stances={stances} moment="AFTER" />}
        <Gate decision={decision} />
      </div>
      <aside>
        <Progress decision={decision} progress={progress} />
        <Brief decision={decision} />
        <Similar decisionId={decision.id} />
        {canAnswer && role === "INITIATOR" && isUntouched && (
          <Regenerate decisionId={decision.id} />
        )}
      </aside>
    </div>
  );
}
