import type { QuestionFragment } from "~/api/generated/graphql";
import { Citation } from "~/documents/Citation";
import { attributed } from "~/lib/words";

export function Premise({ question }: { question: QuestionFragment }) {
  const { premise, contextSnippets, requiredResponse } = question;
  if (!premise) {
    return requiredResponse && <p className="quiet small">A general question. It cites nothing.</p>;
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
      </figcaption>
    </figure>
  );
}
