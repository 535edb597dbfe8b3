import type { ScenarioFragment, ScenarioInput } from "~/api/generated/graphql";
import { items, sentence } from "~/lib/words";
import type { Fields } from "~/ui/Form";
import { Input, TextArea } from "~/ui/fields";

const LISTS = [
  ["optimizesFor", "What we optimise for"],
  ["sacrifices", "What we sacrifice"],
  ["unresolvedQuestions", "Unresolved questions"],
] as const;

export function Wording({ scenario }: { scenario?: ScenarioFragment }) {
  return (
    <>
      <Input label="Title" name="title" required defaultValue={scenario?.title} />
      <TextArea label="What it involves" name="description" defaultValue={scenario?.description} />
      {LISTS.map(([name, label]) => (
        <TextArea
          key={name}
          label={`${label} (one a line)`}
          name={name}
          defaultValue={scenario?.[name].map(onOneLine).join("\n")}
        />
      ))}
      {scenario && (
        <details>
          <summary>Perspectives</summary>
          <div className="stack">
            {scenario.perspectives.map(({ domain, text }) => (
              <TextArea
                key={domain}
                label={sentence(domain)}
                name={`perspective.${domain}`}
                defaultValue={text}
              />
            ))}
          </div>
        </details>
      )}
    </>
  );
}

/** A line must go back exactly as it came, or it would lose its sources and who may read it. */
export function readWording(field: Fields, scenario?: ScenarioFragment): ScenarioInput {
  const lines = (name: (typeof LISTS)[number][0]) =>
    items(field(name)).map((line) => scenario?.[name].find((it) => onOneLine(it) === line) ?? line);
  return {
    title: field("title"),
    description: field("description"),
    optimizesFor: lines("optimizesFor"),
    sacrifices: lines("sacrifices"),
    unresolvedQuestions: lines("unresolvedQuestions"),
    perspectives: scenario?.perspectives
      .filter(({ domain, text }) => field(`perspective.${domain}`) !== text)
      .map(({ domain }) => ({ domain, text: field(`perspective.${domain}`) })),
  };
}

function onOneLine(text: string) {
  return text.replace(/\s+/g, " ").trim();
}
