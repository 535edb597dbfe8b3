import { useState } from "react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { StanceMoment } from "~/api/generated/graphql";
import type { Decision } from "~/decision/decision";
import { useMe } from "~/session/me";
import { type Fields, Form } from "~/ui/Form";
import { Input, Select } from "~/ui/fields";
import type { Inquiry } from "./inquiry";

const RECORD = graphql(`
  mutation RecordStance(
    $decisionId: ID!
    $moment: StanceMoment!
    $confidence: Int!
    $leaning: String
  ) {
    recordStance(
      decisionId: $decisionId
      moment: $moment
      confidence: $confidence
      leaning: $leaning
    ) { id }
  }
`);

const INVITATIONS: Record<StanceMoment, string> = {
  BEFORE: "Before you start: where do you stand? (optional)",
  AFTER: "Having answered: where do you stand now? (optional)",
};

type Props = { decision: Decision; stances: Inquiry["stances"]; moment: StanceMoment };

export function StancePrompt({ decision, stances, moment }: Props) {
  const me = useMe();
  const [confidence, setConfidence] = useState(50);
  const taken = stances.find((it) => it.user.id === me.id && it.moment === moment);
  const options = Object.fromEntries(decision.options.map((option) => [option, option]));
  const record = (field: Fields) =>
    mutate(RECORD, {
      decisionId: decision.id,
      moment,
      confidence,
      leaning: field("leaning") || null,
    });

  if (taken) return <p className="quiet">Noted: you are {describeStance(taken)}.</p>;
  return (
    <details>
      <summary>{INVITATIONS[moment]}</summary>
      <div className="card">
        <Form submit="Note my stance" look="ordinary" onSubmit={record}>
          <div className="columns">
            <Input
              label={`Chance that this turns out well: ${confidence}%`}
              type="range"
              step={5}
              value={confidence}
              onChange={(event) => setConfidence(event.target.valueAsNumber)}
            />
            {decision.options.length > 0 && (
              <Select label="I lean to" name="leaning" choices={{ "": "None yet", ...options }} />
            )}
          </div>
        </Form>
      </div>
    </details>
  );
}

export function describeStance({ confidence, leaning }: Inquiry["stances"][number]) {
  return `${confidence}% sure${leaning ? `, leaning to “${leaning}”` : ""}`;
}
