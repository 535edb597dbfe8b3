import type { ScenarioFragment } from "~/api/generated/graphql";

type Part = "optimizesFor" | "sacrifices" | "unresolvedQuestions";
type Props = { heading: string; part: Part; scenario: ScenarioFragment; all: ScenarioFragment[] };

/** One part of a scenario, with the lines that set it apart from the others shaded. */
export function Compared({ heading, part, scenario, all }: Props) {
  const lines = [...new Set(scenario[part])];
  if (lines.length === 0) return <div />;

  // A line that differs only in naming its own scenario is the same line.
  const gist = (line: string, { title }: ScenarioFragment) => line.replaceAll(`“${title}”`, "");
  const isShared = (line: string) =>
    all.every((other) => other[part].some((it) => gist(it, other) === gist(line, scenario)));

  return (
    <div className="stack tight">
      <h3>{heading}</h3>
      <ul className="compared">
        {lines.map((line) =>
          isShared(line) ? (
            <li key={line} className="quiet">
              {line}
            </li>
          ) : (
            <li key={line} className="differs">
              <span className="unseen">Differs: </span>
              {line}
            </li>
          ),
        )}
      </ul>
    </div>
  );
}
