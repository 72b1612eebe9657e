import type { PictureEdge } from "../api/schema";
import { isGroup, parseNodeId } from "../domain/kinds";
import { getEdgeId, type Scene } from "./scene";

export const isCollapsed = (id: string) => parseNodeId(id).kind === "fold";
export const joinsGroups = (edge: PictureEdge) =>
  [edge.dependency, edge.dependent].every((id) => isGroup(parseNodeId(id).kind));

/** Reattaches the edges of an expanded group's members to the group, and sums the counts of parallel edges. */
function mergeMemberEdges({ nodes, edges }: Scene): PictureEdge[] {
  const containerIds = new Map(nodes.map((node) => [node.id, node.group ?? node.id]));
  const moved = edges
    .map((edge) => ({
      ...edge,
      dependent: containerIds.get(edge.dependent) ?? "",
      dependency: containerIds.get(edge.dependency) ?? "",
    }))
    .filter((edge) => edge.dependent !== edge.dependency);
  return [...Map.groupBy(moved, getEdgeId).values()].map((parallel) =>
    parallel.reduce((sum, edge) => ({ ...sum, count: sum.count + edge.count })),
  );
}

/**
 * Lists the edges that the layout may render, highest count first; the table lists all of them. A collapsed node is
 * adjacent to most nodes, so it keeps only one edge.
 */
export function selectVisibleEdges(scene: Scene): PictureEdge[] {
  const edges = mergeMemberEdges(scene).toSorted((a, b) => b.count - a.count);
  const depths = new Map(scene.nodes.map((node) => [node.id, node.depth]));
  const getDistance = (id: string) => Math.abs(depths.get(id) ?? 0);
  // A node's caption names its domain, so a declared-in edge is rendered only if the traversal followed it.
  const isInformative = (edge: PictureEdge) =>
    edge.relation !== "declared-in" ||
    scene.highlighted.has(getEdgeId(edge)) ||
    depths.get(edge.dependent) === (depths.get(edge.dependency) ?? 0) + 1;
  const candidates = edges.filter(
    (edge) => !isCollapsed(edge.dependent) && !isCollapsed(edge.dependency) && isInformative(edge),
  );

  const collapsedEdges = [...depths.keys()].filter(isCollapsed).flatMap((collapsedId) => {
    const getOtherEnd = (edge: PictureEdge) => (edge.dependent === collapsedId ? edge.dependency : edge.dependent);
    const incident = edges.filter((edge) => edge.dependent === collapsedId || edge.dependency === collapsedId);
    const inward = incident.filter((edge) => getDistance(getOtherEnd(edge)) <= getDistance(collapsedId));
    const heaviest = inward.find((edge) => !isCollapsed(getOtherEnd(edge))) ?? inward[0];
    return heaviest ? [{ dependent: heaviest.dependent, dependency: heaviest.dependency, count: heaviest.count }] : [];
  });
  return [...candidates, ...collapsedEdges];
}
