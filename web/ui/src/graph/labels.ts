import type { PictureEdge, PictureNode } from "../api/schema";
import { formatNumber, formatCount } from "../design/format";
import { splitName } from "../domain/kinds";
import { isCollapsed, joinsGroups } from "./visibleEdges";

// Edge labels by relation token. A relation points from the dependent to the dependency, but an arrow points in the
// direction in which a change propagates, so each label is the inverse of its relation.
const inverseLabels: Record<string, string> = {
  "declared-in": "declares",
  wraps: "wrapped by",
  "field-type": "field of",
  "variant-type": "variant of",
  "state-type": "state of",
  moves: "moves by",
  projects: "projected by",
  "branch-of": "branches to",
  emits: "emitted by",
  "refuses-with": "refusal of",
  "acts-on": "acted on by",
  takes: "taken by",
  observes: "identity for",
  replays: "replayed by",
  "may-invoke": "granted to",
  "reacts-to": "triggers",
  "hosted-by": "hosts",
  invokes: "invoked by",
  "escalates-to": "escalation of",
  maps: "mapped by",
  owns: "owned by",
  accepts: "accepted by",
  publishes: "published by",
  "relation-target": "related from",
  "ownership-carrier": "owner of",
  "exposes-view": "exposed by",
  "parameter-type": "parameter of",
  "row-shape": "row shape of",
  triggers: "triggered by",
  "shares-rows": "shares rows with",
  "affected-by": "affects",
  sends: "sent by",
  contains: "part of",
  checks: "checked by",
  holds: "member of",
  "arranged-by": "arranges",
  "generated-from": "generates",
  includes: "member of",
  uses: "used by",
  groups: "member of",
  dependency: "needed by",
  mirror: "mirrored by",
};

/** Returns an edge's inverse relation label, or its count if it is aggregated, joins two groups or ends at a collapsed node. */
export function formatEdgeLabel(edge: PictureEdge) {
  const { relation, phrase, mark } = edge;
  const sign = mark === "added" ? "+ " : mark === "removed" ? "− " : "";
  if (edge.count > 1 || joinsGroups(edge) || [edge.dependent, edge.dependency].some(isCollapsed))
    return formatNumber(edge.count);
  if (!relation) return "";
  return sign + (inverseLabels[relation] ?? `← ${phrase ?? relation}`);
}

/** Returns the two lines of text in a node's box. */
export function formatNodeLabel(node: PictureNode) {
  if (node.kind === "fold") return { title: `${formatNumber(node.count ?? 0)} more`, caption: node.holds ?? "" };
  const { title, scope } = splitName(node);
  const [subject, ...aspect] = title.split("/");
  if (node.kind === "scenario" && subject && aspect.length > 0) return { title: subject, caption: aspect.join("/") };
  if (node.count) return { title, caption: formatCount(node.count, "construct") };
  return { title, caption: scope ? `${node.kind} · ${scope}` : node.kind };
}

export const fonts = { title: "560 12px Inter", caption: "11px Inter" };

let measureContext: OffscreenCanvasRenderingContext2D | null;

/** Returns the width of text in pixels. */
export function measureText(text: string, font: string) {
  measureContext ??= new OffscreenCanvas(0, 0).getContext("2d");
  if (!measureContext) throw new Error("This browser cannot measure text.");
  measureContext.font = font;
  return Math.ceil(measureContext.measureText(text).width);
}

export const measureTag = (mark: PictureNode["mark"]) => (mark ? measureText(mark, fonts.caption) + 8 : 0);

export const measureEdgeLabel = (edge: PictureEdge) => measureText(formatEdgeLabel(edge), fonts.caption) + 6;

/** Elides the middle of text until it fits width. Names with a common prefix usually differ at the end. */
export function truncateMiddle(text: string, font: string, width: number) {
  let result = text;
  for (
    let keptLength = Math.min(text.length >> 1, 40);
    keptLength > 0 && measureText(result, font) > width;
    keptLength--
  ) {
    result = `${text.slice(0, keptLength - 1)}…${text.slice(-keptLength)}`;
  }
  return result;
}
