import { useId, useRef } from "react";
import { flushSync } from "react-dom";
import type { QuestionFragment } from "~/api/generated/graphql";
import { names } from "~/lib/words";
import { useMe } from "~/session/me";
import { Answer } from "./Answer";
import { AnswerForm } from "./AnswerForm";
import { CATEGORIES } from "./inquiry";
import { Premise } from "./Premise";
import { ChangedIt, Rating } from "./Rating";
import { useAnswerDraft } from "./useAnswerDraft";

type Props = {
  question: QuestionFragment;
  number?: number;
  canAnswer: boolean;
  isDisputed?: boolean;
};

export function QuestionCard({ question, number, canAnswer, isDisputed }: Props) {
  const me = useMe();
  const askId = useId();
  const answers = useRef<HTMLDivElement>(null);
  const mine = question.judgments.find(({ user }) => user.id === me.id);
  const draft = useAnswerDraft(question.id, mine);
  const isWriting = canAnswer && (!mine || draft.isBegun);
  const sealed = question.answeredBy.filter(
    ({ id }) => !question.judgments.some(({ user }) => user.id === id),
  );

  function revise() {
    flushSync(() => draft.change({}));
    answers.current?.querySelector("textarea")?.focus();
  }

  // The form is about to go, and would take the keyboard's place with it.
  function finishWriting() {
    draft.discard();
    answers.current?.focus({ preventScroll: true });
  }

  return (
    <article className="card question" aria-labelledby={askId}>
      <div className="row small">
        {number && <span className={mine ? "number done" : "number"}>{number}</span>}
        <span className="quiet strong grow">{CATEGORIES[question.category]}</span>
        {!question.requiredResponse && <span className="badge">Optional</span>}
        {question.kind === "critic" && <span className="badge warm">A document differs</span>}
        {isDisputed && <span className="badge warm">Answers differ</span>}
        {mine && <span className="badge good">Answered</span>}
      </div>
      <Premise question={question} />
      <h2 id={askId} className="ask" tabIndex={-1}>
        {question.ask}
      </h2>
      <div ref={answers} className="stack" tabIndex={-1}>
        {question.judgments.map((judgment) => (
          <Answer key={judgment.user.id} judgment={judgment} />
        ))}
        {sealed.length > 0 && (
          <p className="quiet small">
            {names(sealed)} answered. Sealed until{" "}
            {canAnswer ? "you have too" : "the scenarios open"}.
          </p>
        )}
        {isWriting && (
          <AnswerForm
            question={question}
            draft={draft}
            isRevision={Boolean(mine)}
            onDone={finishWriting}
          />
        )}
      </div>
      {me.canWrite && (canAnswer || mine) && (
        <footer className="spread">
          <Rating question={question} />
          {mine && <ChangedIt question={question} />}
          {canAnswer && !isWriting && (
            <button type="button" className="plain" onClick={revise}>
              Revise my answer
            </button>
          )}
        </footer>
      )}
    </article>
  );
}
