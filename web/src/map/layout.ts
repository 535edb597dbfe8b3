import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Analysis } from "./ConceptMap";

const RING_RADIUS = 270;
const MARGIN = 36;
const SMALLEST_VIEW = 420;
const TICKS = 200;
const LETTER_WIDTH = 7.5;
const LINE_HEIGHT = 16;

export type Point = { x: number; y: number };

/** Each topic is drawn to its own place on a ring. The result is the same every time. */
export function layOut({ nodes, edges, clusters }: Analysis) {
  const most = Math.max(...nodes.map(({ mentions }) => mentions));
  const points = nodes.map(({ index, concept, cluster, mentions }) => {
    const angle = (2 * Math.PI * cluster) / Math.max(clusters.length, 1);
    const home = { x: RING_RADIUS * Math.cos(angle), y: RING_RADIUS * Math.sin(angle) };
    const radius = 3 + 11 * Math.sqrt(mentions / most);
    return { id: index, concept, cluster, radius, home, ...home };
  });
  type Node = (typeof points)[number];

  const byId = new Map(points.map((point) => [point.id, point]));
  const links = edges.flatMap((edge) => {
    const [source, target] = [byId.get(edge.source), byId.get(edge.target)];
    return source && target ? [{ source, target, weight: edge.weight }] : [];
  });
  const strongest = links.sort((a, b) => b.weight - a.weight).slice(0, 3 * points.length);

  forceSimulation(points)
    .force("links", forceLink(strongest).distance(50).strength(0.02))
    .force("charge", forceManyBody().strength(-70))
    .force(
      "room",
      forceCollide<Node>(({ radius }) => radius + 13),
    )
    .force("x", forceX<Node>(({ home }) => home.x).strength(0.16))
    .force("y", forceY<Node>(({ home }) => home.y).strength(0.2))
    .stop()
    .tick(TICKS);

  return { points, links: strongest };
}

type Named = Point & { concept: string; radius: number };

/** The largest concepts whose names fit without covering one another. */
export function labelled<Node extends Named>(points: Node[]) {
  const kept: Node[] = [];
  const overlap = (a: Node, b: Node) =>
    Math.abs(a.y - a.radius - (b.y - b.radius)) < LINE_HEIGHT &&
    Math.abs(a.x - b.x) < ((a.concept.length + b.concept.length + 1) * LETTER_WIDTH) / 2;
  for (const point of points.toSorted((a, b) => b.radius - a.radius)) {
    if (!kept.some((other) => overlap(point, other))) kept.push(point);
  }
  return kept;
}

export function centreOf(points: Point[]): Point {
  const mean = (axis: keyof Point) => points.reduce((sum, it) => sum + it[axis], 0) / points.length;
  return { x: mean("x"), y: mean("y") };
}

/** A view of these points with room for their names, never so close that a few look huge. */
export function viewBoxOf(points: Named[]) {
  const xs = points.flatMap(({ x, concept }) => {
    const half = (concept.length * LETTER_WIDTH) / 2;
    return [x - half, x + half];
  });
  const ys = points.map(({ y }) => y);
  const spread = (values: number[]) => Math.max(...values) - Math.min(...values);
  const side = Math.max(spread(xs), spread(ys), SMALLEST_VIEW) + 2 * MARGIN;
  const edge = (values: number[]) => Math.min(...values) - (side - spread(values)) / 2;
  return `${edge(xs)} ${edge(ys)} ${side} ${side}`;
}
