import type { PictureNode } from "../api/schema";
import { computeExtent, computeLayout, type Layout } from "./layout";
import type { Scene } from "./scene";
import { computeFitZoom, minReadableZoom, type Size } from "./viewport";

/** The depth from which the server puts all constructs of a small view in one collapsed node. */
const maxCollapsedDepth = 2;

/** Returns an empty collapsed node with the id that the server gives the column of node. */
function createCollapsedNode({ kind, depth }: PictureNode, isOverview: boolean): PictureNode {
  const holds = isOverview || kind === "scenario" || kind === "artifact" ? `${kind}s` : "constructs";
  const name =
    holds === "constructs" ? `depth ${Math.max(-maxCollapsedDepth, Math.min(depth, maxCollapsedDepth))}` : holds;
  return { id: `fold ${name}`, kind: "fold", name, depth, holds, count: 0 };
}

/** Moves leaf into the collapsed node of its column, which takes over its edges toward the origin. */
function collapseLeaf(scene: Scene, leaf: PictureNode): Scene {
  const empty = createCollapsedNode(leaf, !scene.nodes.some((node) => node.origin));
  const collapsed = scene.nodes.find(({ id }) => id === empty.id) ?? empty;
  const rename = (id: string) => (id === leaf.id ? collapsed.id : id);
  return {
    ...scene,
    nodes: [
      ...scene.nodes.filter((node) => node !== leaf && node !== collapsed),
      { ...collapsed, count: (collapsed.count ?? 0) + 1 },
    ],
    edges: scene.edges
      .filter((edge) => (leaf.depth < 0 ? edge.dependent : edge.dependency) !== leaf.id)
      .map((edge) => ({
        ...edge,
        dependent: rename(edge.dependent),
        dependency: rename(edge.dependency),
      })),
  };
}

/**
 * Lays out scene, and collapses its lowest leaves until it fits size at a readable zoom. The highlighted path stays
 * visible. If no number of collapsed leaves is enough, it returns the shortest of those layouts.
 */
export function computeCollapsedLayout(scene: Scene, size: Size): Layout {
  const layout = computeLayout(scene, size);
  if (computeFitZoom(computeExtent(layout), size) >= minReadableZoom) return layout;
  const edges = [...layout.edges.values()];
  const parentIds = new Set(edges.map(({ edge, isToParent }) => (isToParent ? edge.dependent : edge.dependency)));
  const [leaf] = [...layout.nodes.values()]
    .filter(
      ({ node, members }) =>
        members.length === 0 && node.kind !== "fold" && !parentIds.has(node.id) && !scene.highlighted.has(node.id),
    )
    .toSorted((a, b) => b.y - a.y);
  if (!leaf || edges.length === 0) return layout;
  const collapsed = computeCollapsedLayout(collapseLeaf(scene, leaf.node), size);
  return computeExtent(collapsed).height < computeExtent(layout).height ? collapsed : layout;
}
