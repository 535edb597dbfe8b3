import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { ScenarioFragment } from "~/api/generated/graphql";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { Input } from "~/ui/fields";

const ASSESS = graphql(`
  mutation AssessScenario($scenarioId: ID!, $riskScore: Float, $impact: FinancialImpactInput) {
    assessScenario(scenarioId: $scenarioId, riskScore: $riskScore, financialImpact: $impact) { id }
  }
`);

const FIGURES = [
  ["npv", "Net present value"],
  ["roiPercent", "Return on investment, %"],
  ["marginImpactPercent", "Change in margin, %"],
] as const;

export function Assessment({ scenario }: { scenario: ScenarioFragment }) {
  const { riskScore, riskScoreBy, financialImpact, financialImpactBy } = scenario;
  return (
    <>
      {riskScore !== null && (
        <p>
          Risk {riskScore} of 5 <span className="quiet">— {riskScoreBy?.name}</span>
        </p>
      )}
      {financialImpact && (
        <p>
          {financialImpact.summary} <span className="quiet">— {financialImpactBy?.name}</span>
        </p>
      )}
    </>
  );
}

export function Assess({ scenario }: { scenario: ScenarioFragment }) {
  const earlier = scenario.financialImpact;

  // Only what was changed is sent, so that a colleague's figures keep their name.
  async function assess(field: Fields) {
    const number = (name: string) => (field(name) === "" ? null : Number(field(name)));
    const entered = {
      npv: number("npv"),
      roiPercent: number("roiPercent"),
      marginImpactPercent: number("marginImpactPercent"),
      currency: field("currency") || null,
      note: field("note") || null,
    };
    const parts = Object.keys(entered) as (keyof typeof entered)[];
    const impact = parts.some((it) => entered[it] !== (earlier?.[it] ?? null)) ? entered : null;
    const riskScore = number("risk") === scenario.riskScore ? null : number("risk");
    if (impact || riskScore !== null) {
      await mutate(ASSESS, { scenarioId: scenario.id, riskScore, impact });
    }
  }

  return (
    <Dialog button="Figures" look="plain" title={`Your figures for “${scenario.title}”`}>
      {(close) => (
        <Form submit="Save figures" onSubmit={(field) => assess(field).then(close)}>
          <p className="quiet">All are optional. They are shown with your name.</p>
          <div className="columns">
            <Input
              label="Risk, from 0 to 5"
              name="risk"
              type="number"
              min={0}
              max={5}
              step="any"
              defaultValue={scenario.riskScore ?? ""}
            />
            {FIGURES.map(([name, label]) => (
              <Input
                key={name}
                label={label}
                name={name}
                type="number"
                step="any"
                defaultValue={earlier?.[name] ?? ""}
              />
            ))}
            <Input label="Currency" name="currency" defaultValue={earlier?.currency ?? ""} />
            <Input label="Note" name="note" defaultValue={earlier?.note ?? ""} />
          </div>
        </Form>
      )}
    </Dialog>
  );
}
