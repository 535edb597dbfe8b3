import type { ReactNode } from "react";
import { graphql } from "~/api/generated";
import type { BandFragment, EstimateFragment } from "~/api/generated/graphql";

graphql(`
  fragment Estimate on Estimate { sampleSize value low high }
`);

graphql(`
  fragment Band on CalibrationBand { label confidence isOverconfident success { ...Estimate } }
`);

export const percent = (share: number) => `${Math.round(100 * share)}%`;

export function Figure({ of, as }: { of: EstimateFragment; as: (value: number) => string }) {
  const { value, low, high, sampleSize } = of;
  if (value == null) return <span className="quiet">None yet</span>;
  return (
    <>
      {as(value)}{" "}
      <span className="quiet small detail">
        {low != null && high != null && `${as(low)} to ${as(high)}, `}n = {sampleSize}
      </span>
    </>
  );
}

type TableProps = { name: string; columns: string[]; rows: [string, ...ReactNode[]][] };

export function Table({ name, columns, rows }: TableProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must scroll it.
    <section className="figures" aria-label={name} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([label, ...cells]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {cells.map((cell, index) => (
                <td key={columns[index + 1]}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function Bands({ by, bands }: { by: string; bands: BandFragment[] }) {
  return (
    <Table
      name={`Confidence and outcomes, by ${by.toLowerCase()}`}
      columns={[by, "Mean confidence", "Succeeded"]}
      rows={bands.map(({ label, confidence, success, isOverconfident }) => [
        label,
        <>
          {percent(confidence)}{" "}
          {isOverconfident && <span className="badge warm">Overconfident</span>}
        </>,
        <Figure key="success" of={success} as={percent} />,
      ])}
    />
  );
}

const SIDE = 240;
const x = (share: number) => 48 + SIDE * share;
const y = (share: number) => 12 + SIDE * (1 - share);

export function CalibrationPlot({ bands }: { bands: BandFragment[] }) {
  return (
    <svg className="calibration" viewBox="0 0 330 296" role="img">
      <title>Outcomes against confidence. The table below has the same figures.</title>
      <path className="guide" d={`M${x(0)} ${y(1)}V${y(0)}H${x(1)}`} />
      <path className="guide" d={`M${x(0)} ${y(0)}L${x(1)} ${y(1)}`} strokeDasharray="4" />
      {[0, 0.5, 1].map((share) => (
        <g key={share}>
          <text x={x(share)} y={y(0) + 16} textAnchor="middle">
            {percent(share)}
          </text>
          <text x={x(0) - 6} y={y(share) + 4} textAnchor="end">
            {percent(share)}
          </text>
        </g>
      ))}
      <text x={x(0.5)} y={y(0) + 36} textAnchor="middle">
        Stated confidence
      </text>
      <text transform={`translate(10 ${y(0.5)}) rotate(-90)`} textAnchor="middle">
        Succeeded
      </text>
      {bands.map(({ label, confidence, success: { value, low, high, sampleSize } }) => (
        <g key={label}>
          <path className="band" d={`M${x(confidence)} ${y(low ?? 0)}V${y(high ?? 1)}`} />
          <circle className="band" cx={x(confidence)} cy={y(value ?? 0)} r={4} />
          <text x={x(confidence) + 8} y={y(value ?? 0) - 3}>
            n = {sampleSize}
          </text>
        </g>
      ))}
    </svg>
  );
}
