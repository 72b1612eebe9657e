import type { Hop, Node, OwedReason, Picture, PictureEdge, PictureNode } from "../api/schema";

/** A graph view from the API, with the highlighted path. */
export interface Scene {
  nodes: PictureNode[];
  edges: PictureEdge[];
  /** The ids of the nodes and edges on the path. */
  highlighted: ReadonlySet<string>;
}

export const getEdgeId = (edge: { dependency: string; dependent: string }) => `${edge.dependency}\n${edge.dependent}`;

export interface Path {
  origin: Node;
  hops: Hop[];
  marks?: OwedReason["marks"];
}

/** Highlights path in graphView, adding the path's nodes and edges that the view has collapsed. */
export function buildScene(graphView: Picture, path?: Path): Scene {
  if (!path) return { ...graphView, highlighted: new Set() };
  const pathNodes = [path.origin, ...path.hops.map((hop) => hop.dependent)];
  const pathEdges = path.hops.map((hop) => ({
    ...hop,
    dependency: hop.dependency.id,
    dependent: hop.dependent.id,
    count: 1,
  }));
  const visibleIds = new Set(graphView.nodes.map((node) => node.id));
  const missing = pathNodes
    .map((node, depth) => ({ ...node, depth, origin: depth === 0, mark: path.marks?.[depth] || undefined }))
    .filter(({ id }) => !visibleIds.has(id));
  // Two nodes share one edge. If they have several relations, the path's relation labels it.
  const edges = new Map([...graphView.edges, ...pathEdges].map((edge) => [getEdgeId(edge), edge]));
  return {
    nodes: [...graphView.nodes, ...missing],
    edges: [...edges.values()],
    highlighted: new Set([...pathNodes.map((node) => node.id), ...pathEdges.map(getEdgeId)]),
  };
}
