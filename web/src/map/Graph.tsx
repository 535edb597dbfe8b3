import { useMemo } from "react";
import { count } from "~/lib/words";
import { HUES } from "~/ui/Person";
import type { Analysis } from "./ConceptMap";
import { centreOf, labelled, layOut, viewBoxOf } from "./layout";

/** `focus` is no cluster, one, or the two sides of a gap. */
export function Graph({ analysis, focus }: { analysis: Analysis; focus: number[] }) {
  const { points, links } = useMemo(() => layOut(analysis), [analysis]);
  const isInFocus = ({ cluster }: { cluster: number }) =>
    focus.length === 0 || focus.includes(cluster);
  const focused = points.filter(isInFocus);
  const [from, to] = focus.map((cluster) =>
    centreOf(points.filter((it) => it.cluster === cluster)),
  );

  return (
    <svg
      className="card graph"
      viewBox={viewBoxOf(focused)}
      role="img"
      aria-label={`${count(points.length, "concept")} in ${count(analysis.clusters.length, "topic")}`}
    >
      {links
        .filter(({ source, target }) => isInFocus(source) && isInFocus(target))
        .map(({ source: a, target: b }) => (
          <line key={`${a.id} ${b.id}`} x1={a.x} y1={a.y} x2={b.x} y2={b.y} />
        ))}
      {from && to && <line className="gap" x1={from.x} y1={from.y} x2={to.x} y2={to.y} />}
      {points.map((point) => (
        <circle
          key={point.id}
          cx={point.x}
          cy={point.y}
          r={point.radius}
          data-hue={point.cluster % HUES}
          opacity={isInFocus(point) ? 1 : 0.15}
        >
          <title>{point.concept}</title>
        </circle>
      ))}
      {labelled(focused).map(({ id, x, y, radius, concept }) => (
        <text key={id} x={x} y={y - radius - 3}>
          {concept}
        </text>
      ))}
    </svg>
  );
}
