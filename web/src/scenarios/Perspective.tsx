import type { ScenarioFragment } from "~/api/generated/graphql";
import { Citation } from "~/documents/Citation";
import { attributed, count, sentence } from "~/lib/words";

type View = ScenarioFragment["perspectives"][number];

/** What is said of every scenario alike is folded away, unless there is nothing else. */
export function Perspective({ view, all }: { view: View; all: ScenarioFragment[] }) {
  const paragraphs = [...new Set(view.text.split("\n\n"))];
  const isShared = (paragraph: string) =>
    all.every(({ perspectives }) =>
      perspectives.some(({ domain, text }) => domain === view.domain && text.includes(paragraph)),
    );
  const own = paragraphs.filter((it) => !isShared(it));
  const shown = own.length > 0 ? own : paragraphs.slice(0, 1);
  const folded = paragraphs.filter((it) => !shown.includes(it));

  return (
    <div className="stack tight">
      <h3>{sentence(view.domain)}</h3>
      <Statements paragraphs={shown} />
      {folded.length > 0 && (
        <details>
          <summary className="small">{count(folded.length, "more point")}, common to all</summary>
          <Statements paragraphs={folded} />
        </details>
      )}
      <div className="row small">
        {view.contextSnippets.map((snippet) => (
          <Citation key={JSON.stringify(snippet.metadata)} snippet={snippet} />
        ))}
      </div>
    </div>
  );
}

function Statements({ paragraphs }: { paragraphs: string[] }) {
  return (
    <ul className="statements">
      {paragraphs.map((paragraph) => {
        const { source, words } = attributed(paragraph);
        return (
          <li key={paragraph} className="prose">
            {source ? <span className="quotation">{words}</span> : words}
            {source && <span className="quiet small detail">{source}</span>}
          </li>
        );
      })}
    </ul>
  );
}
