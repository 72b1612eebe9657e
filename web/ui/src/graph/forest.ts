import type { PictureEdge, PictureNode } from "../api/schema";
import { getEdgeId, type Scene } from "./scene";

/** A node of a scene's spanning forest. */
export interface TreeNode {
  node: PictureNode;
  /** The rows of an expanded domain or component. */
  members: PictureNode[];
  /** The distance from the root, negative for a dependency of the root. */
  level: number;
  parent?: TreeNode;
  /** The edge to the parent. */
  edge?: PictureEdge;
}

const hasAncestor = (tree: TreeNode | undefined, ancestor: TreeNode): boolean =>
  tree !== undefined && (tree === ancestor || hasAncestor(tree.parent, ancestor));

/**
 * Returns a spanning forest of scene in preorder. A node's parent is its predecessor on the highlighted path, else a
 * node one hop nearer to the origin. Among equal candidates, the first of edges decides.
 */
export function buildForest(scene: Scene, edges: PictureEdge[]): TreeNode[] {
  const nodesByGroup = Map.groupBy(scene.nodes, (node) => node.group);
  const trees = new Map<string, TreeNode>(
    nodesByGroup.get(undefined)?.map((node) => [node.id, { node, members: nodesByGroup.get(node.id) ?? [], level: 0 }]),
  );
  const candidates = edges.flatMap((edge) => {
    const [from, to] = [trees.get(edge.dependency), trees.get(edge.dependent)];
    if (!from || !to) return [];
    const [parent, child] = from.node.depth < 0 ? [to, from] : [from, to];
    if (scene.highlighted.has(getEdgeId(edge))) return [{ edge, parent, child, rank: 0 }];
    const isDependency = child.node.depth < 0;
    if (child.node.origin || isDependency !== (child === from) || parent.node.depth * child.node.depth < 0) return [];
    return [{ edge, parent, child, rank: Math.abs(child.node.depth - parent.node.depth) === 1 ? 1 : 2 }];
  });
  for (const { edge, parent, child } of candidates.toSorted((a, b) => a.rank - b.rank)) {
    if (!child.parent && !hasAncestor(parent, child)) Object.assign(child, { parent, edge });
  }
  const children = Map.groupBy(trees.values(), (tree) => tree.parent);
  const listDescendants = (parent?: TreeNode): TreeNode[] =>
    (children.get(parent) ?? []).flatMap((child) => {
      if (parent) child.level = parent.level + (child.node.depth < 0 ? -1 : 1);
      return [child, ...listDescendants(child)];
    });
  return listDescendants();
}
