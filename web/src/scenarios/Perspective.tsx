import type { ScenarioFragment, SnippetFragment } from "~/api/generated/graphql";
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
  const snippets = view.contextSnippets;
  const placed = paragraphs.map((paragraph) => quotedIn(paragraph, snippets));
  const unplaced = snippets.filter((snippet) => !placed.includes(snippet));

  return (
    <div className="stack tight">
      <h3>{sentence(view.domain)}</h3>
      <Statements paragraphs={shown} snippets={snippets} />
      {folded.length > 0 && (
        <details>
          <summary className="small">{count(folded.length, "more point")}, common to all</summary>
          <Statements paragraphs={folded} snippets={snippets} />
        </details>
      )}
      {unplaced.map((snippet) => (
        <div key={JSON.stringify(snippet.metadata)} className="small">
          <Citation snippet={snippet} />
        </div>
      ))}
    </div>
  );
}

function Statements({
  paragraphs,
  snippets,
}: {
  paragraphs: string[];
  snippets: SnippetFragment[];
}) {
  return (
    <ul className="statements">
      {paragraphs.map((paragraph) => {
        const { source, words } = attributed(paragraph);
        const snippet = quotedIn(paragraph, snippets);
        return (
          <li key={paragraph}>
            <p className={source ? "prose quotation" : "prose"}>{words}</p>
            <div className="quiet small">
              {snippet ? <Citation snippet={snippet} wording={source} /> : source}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

/** Compared by letters alone, since a quotation leaves out the document's markup. */
function quotedIn(paragraph: string, snippets: SnippetFragment[]) {
  const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const words = letters(attributed(paragraph).words);
  return snippets.find(
    ({ source, text }) => paragraph.startsWith(source) && letters(text).includes(words),
  );
}
