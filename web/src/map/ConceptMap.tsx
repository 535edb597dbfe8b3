import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { Link } from "wouter";
import { ONCE_A_VISIT } from "~/api/client";
import { graphql } from "~/api/generated";
import type { ConceptMapQuery } from "~/api/generated/graphql";
import { sentence } from "~/lib/words";
import { Empty } from "~/ui/Empty";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { HUES } from "~/ui/Person";
import { Section } from "~/ui/Section";
import { Graph } from "./Graph";

const CONCEPT_MAP = graphql(`
  query ConceptMap {
    conceptMap {
      reason
      nodes { index concept cluster mentions }
      edges { source target weight }
      clusters { index name }
      researchQuestions { question gap { from to severity } }
    }
  }
`);

export type Analysis = ConceptMapQuery["conceptMap"];

export function ConceptMap() {
  return (
    <Page
      title="Concept map"
      lead="What your documents talk about, and the topics that they never connect."
      width="wide"
    >
      <Loaded query={useQuery(CONCEPT_MAP, ONCE_A_VISIT)}>
        {({ conceptMap }) =>
          conceptMap.nodes.length > 0 ? (
            <Explorer analysis={conceptMap} />
          ) : (
            <Empty title="Nothing to map yet">
              <Link href="/documents">Add documents</Link>, and their topics will appear here.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Explorer({ analysis }: { analysis: Analysis }) {
  const [focus, setFocus] = useState<number[]>([]);
  const { clusters, researchQuestions, reason } = analysis;
  const gaps = researchQuestions.filter(
    ({ gap }, index) =>
      researchQuestions.findIndex((it) => it.gap.from === gap.from && it.gap.to === gap.to) ===
      index,
  );

  function toggle(...wanted: number[]) {
    const isPressed = String(focus) === String(wanted);
    return { "aria-pressed": isPressed, onClick: () => setFocus(isPressed ? [] : wanted) };
  }

  return (
    <div className="with-aside">
      <Graph analysis={analysis} focus={focus} />
      <aside>
        <Section title="Topics">
          <div className="choices">
            {clusters.map(({ index, name }) => (
              <button key={index} type="button" {...toggle(index)}>
                <span className="dot" data-hue={index % HUES} /> {name}
              </button>
            ))}
          </div>
        </Section>
        <Section title="Gaps" lead={reason ?? "Choose one to see the topics that it separates."}>
          <div className="choices">
            {gaps.map(({ question, gap: { from, to, severity } }) => (
              <button key={question} type="button" {...toggle(from, to)}>
                <span className="quiet small detail">
                  <span className="dot" data-hue={from % HUES} />{" "}
                  <span className="dot" data-hue={to % HUES} /> {sentence(severity)}
                </span>
                {question}
              </button>
            ))}
          </div>
        </Section>
      </aside>
    </div>
  );
}
