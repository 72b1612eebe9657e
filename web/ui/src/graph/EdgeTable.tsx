import type { PictureNode } from "../api/schema";
import { formatCount } from "../design/format";
import { StatusBadge, NodeName } from "../domain/nodes";
import type { SelectHandler } from "./Canvas";
import { formatNodeLabel } from "./labels";
import { getEdgeId, type Scene } from "./scene";

/** Returns one table row for each edge, then one for each isolated node. */
export function buildEdgeRows({ nodes, edges, highlighted }: Scene) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const connectedIds = new Set(edges.flatMap((edge) => [edge.dependent, edge.dependency]));
  return [
    ...edges.map((edge) => ({
      dependent: byId.get(edge.dependent),
      phrase: edge.phrase ?? (edge.count > 1 ? `depends on, by ${formatCount(edge.count, "reference")}` : "depends on"),
      dependency: byId.get(edge.dependency),
      mark: edge.mark,
      edgeCount: edge.count,
      highlighted: highlighted.has(getEdgeId(edge)),
    })),
    ...nodes
      .filter((node) => !connectedIds.has(node.id))
      .map((node) => ({
        dependent: node,
        phrase: "",
        dependency: undefined,
        mark: undefined,
        edgeCount: undefined,
        highlighted: highlighted.has(node.id),
      })),
  ];
}

export const formatFullName = (node: PictureNode) =>
  node.kind === "fold" ? `${formatNodeLabel(node).title} ${node.holds}` : node.id;

export function EdgeTable({ scene, onSelect }: { scene: Scene; onSelect: SelectHandler }) {
  const renderCell = (node: PictureNode | undefined) =>
    node && (
      <button type="button" className="link inline" onClick={(event) => onSelect(node, event.shiftKey)}>
        <NodeName node={node.kind === "fold" ? { ...node, name: formatFullName(node) } : node} />
        <StatusBadge mark={node.mark} />
      </button>
    );
  return (
    <div className="scroll">
      <table className="table edges">
        <thead>
          <tr>
            <th>Dependent</th>
            <th>Relation</th>
            <th>Dependency</th>
          </tr>
        </thead>
        <tbody>
          {buildEdgeRows(scene)
            .toSorted((a, b) => Number(b.highlighted) - Number(a.highlighted))
            .map((row, index) => (
              <tr key={index} aria-current={row.highlighted}>
                <td>{renderCell(row.dependent)}</td>
                <td className="muted">
                  {row.phrase} <StatusBadge mark={row.mark} />
                </td>
                <td>{renderCell(row.dependency)}</td>
              </tr>
            ))}
        </tbody>
      </table>
    </div>
  );
}
