import { Bullets } from "~/ui/Bullets";

export function TradeOff({ of }: { of: { optimizesFor: string[]; sacrifices: string[] } }) {
  const sides = { "What we optimise for": of.optimizesFor, "What we sacrifice": of.sacrifices };
  return (
    <dl className="columns">
      {Object.entries(sides).map(([name, lines]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{lines.length > 0 ? <Bullets lines={lines} /> : "Not stated."}</dd>
        </div>
      ))}
    </dl>
  );
}
