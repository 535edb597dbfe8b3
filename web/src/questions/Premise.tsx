import type { QuestionFragment } from "~/api/generated/graphql";
import { Citation } from "~/documents/Citation";

/** The server words a premise as `Source (date): “quotation”`. */
const SOURCE_THEN_QUOTATION = /^(.+?): (“.+)$/s;

export function Premise({ question }: { question: QuestionFragment }) {
  const { premise, contextSnippets, requiredResponse } = question;
  if (!premise) {
    return requiredResponse && <p className="quiet small">A general question. It cites nothing.</p>;
  }
  const [, source, quotation = premise] = SOURCE_THEN_QUOTATION.exec(premise) ?? [];
  return (
    <figure className="premise">
      <blockquote dir="auto">{quotation}</blockquote>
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
