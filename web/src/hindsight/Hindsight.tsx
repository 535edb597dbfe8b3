import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { Link } from "wouter";
import { graphql } from "~/api/generated";
import { CATEGORIES } from "~/questions/inquiry";
import { useMe } from "~/session/me";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Search } from "~/ui/Search";
import { Section } from "~/ui/Section";
import { Bands, CalibrationPlot, Figure, percent, Table } from "./Figures";
import { Precedents } from "./Similar";

const OWN = graphql(`
  query OwnHindsight {
    challengedAssumptions { ...Assumption }
    myPatterns { deferrals { category share { ...Estimate } } byDecisionType { ...Band } }
  }
`);

const EVERYONE = graphql(`
  query TenantHindsight {
    calibration { ...Band }
    questionImpact {
      tokens
      valuePerThousandTokens
      sources {
        generatedBy
        impactRating { ...Estimate }
        statedChange { ...Estimate }
        inferredChange { ...Estimate }
        confidenceShift { ...Estimate }
      }
    }
  }
`);

const BANK = graphql(`
  query ReasoningBank($about: String!) { reasoningBank(about: $about) { ...Precedent } }
`);

const SOURCES: Record<string, string> = {
  "dynamic-llm": "Written by a model",
  evidence: "From the documents",
  hardcoded: "Defaults",
};

export function Hindsight() {
  const { role } = useMe();
  return (
    <Page title="Hindsight" lead="Ranges are 95% intervals, and n is the size of the sample.">
      <Loaded query={useQuery(OWN)}>
        {({ challengedAssumptions, myPatterns }) => (
          <>
            <Section title="Assumptions in question">
              {challengedAssumptions.length === 0 && <p className="quiet">None at present.</p>}
              {challengedAssumptions.map(({ decisionId, decisionTitle, judgment, tripwires }) => (
                <div key={judgment.id}>
                  <Link href={`/decisions/${decisionId}/record`}>{decisionTitle}</Link>
                  <p className="quiet">{tripwires.at(-1)?.premise}</p>
                </div>
              ))}
            </Section>
            <Bank />
            {role !== "PLANNER" && <Organisation />}
            <Section title="Your own habits" lead="Only you see these.">
              <Table
                name="What you defer"
                columns={["Question", "You first needed more data"]}
                rows={myPatterns.deferrals.map(({ category, share }) => [
                  CATEGORIES[category],
                  <Figure key={category} of={share} as={percent} />,
                ])}
              />
              {myPatterns.byDecisionType.length > 0 && (
                <Bands by="Type of decision" bands={myPatterns.byDecisionType} />
              )}
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Bank() {
  const [about, setAbout] = useState("");
  const { data } = useQuery(BANK, { variables: { about }, skip: !about.trim() });
  return (
    <Section title="What we decided before">
      <Search label="Search approved decisions by subject" onSearch={setAbout} />
      {data?.reasoningBank.length === 0 && <p className="quiet">Nothing on that subject.</p>}
      {data && <Precedents found={data.reasoningBank} />}
    </Section>
  );
}

function Organisation() {
  return (
    <Loaded query={useQuery(EVERYONE)}>
      {({ calibration, questionImpact: { sources, tokens, valuePerThousandTokens } }) => (
        <>
          <Section title="Confidence and outcomes" lead="Each decision counts once.">
            {calibration.length === 0 ? (
              <p className="quiet">This needs decisions with both a stance and an outcome.</p>
            ) : (
              <>
                <CalibrationPlot bands={calibration} />
                <Bands by="Confidence" bands={calibration} />
              </>
            )}
          </Section>
          <Section title="What questions have been worth">
            <Table
              name="Sources of questions"
              columns={["Source", "Rating", "Said to change it", "A leaning changed", "Confidence"]}
              rows={sources.map((it) => [
                SOURCES[it.generatedBy] ?? it.generatedBy,
                <Figure key="rating" of={it.impactRating} as={(value) => value.toFixed(1)} />,
                <Figure key="stated" of={it.statedChange} as={percent} />,
                <Figure key="inferred" of={it.inferredChange} as={percent} />,
                <Figure key="shift" of={it.confidenceShift} as={signed} />,
              ])}
            />
            {valuePerThousandTokens != null && (
              <p className="quiet small">
                Of a model’s questions, {valuePerThousandTokens.toFixed(2)} mattered for every 1,000
                of its {tokens.toLocaleString("en")} tokens.
              </p>
            )}
          </Section>
        </>
      )}
    </Loaded>
  );
}

function signed(points: number) {
  return points.toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 0 });
}
