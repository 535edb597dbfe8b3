import { day } from "~/lib/dates";
import { Bullets } from "~/ui/Bullets";
import { Section } from "~/ui/Section";
import type { Decision } from "./decision";

export function Brief({ decision }: { decision: Decision }) {
  const { description, options, scope, asOf } = decision;
  if (!description && options.length === 0) return null;
  return (
    <Section title="The situation">
      <p className="prose">{description}</p>
      {options.length > 0 && <Bullets lines={options} />}
      {scope && <p className="quiet small">Concerns {scope}.</p>}
      {asOf && <p className="quiet small">Documents after {day(asOf)} are ignored.</p>}
    </Section>
  );
}
