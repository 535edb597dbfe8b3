import type { QuestionFragment } from "~/api/generated/graphql";
import { Citation } from "~/documents/Citation";
import { attributed } from "~/lib/words";

export function Premise({ question }: { question: QuestionFragment }) {
  const { premise, contextSnippets, requiredResponse } = question;
  const isByModel = question.generatedBy === "dynamic-llm";
  if (!premise) {
    const origin = isByModel
      ? "Worded by a model, from the decision alone."
      : "A general question.";
    return requiredResponse && <p className="quiet small">{origin} It cites nothing.</p>;
  }
  const { source, words } = attributed(premise);
  return (
    <figure className="premise">
      <blockquote className="quotation" dir="auto">
        {words}
      </blockquote>
      <figcaption className="row small">
        {contextSnippets.map((snippet, index) => (
          <Citation
            key={snippet.source + snippet.text}
            snippet={snippet}
            wording={index === 0 ? source : undefined}
          />
        ))}
        {isByModel && <span className="quiet">The question was worded by a model.</span>}
      </figcaption>
    </figure>
  );
}
