import { indentWidth, labelHeight } from "./columns";
import { computeExtent, type Layout, type LayoutNode } from "./layout";
import { computeFitZoom, minReadableZoom, type Size } from "./viewport";

const gap = labelHeight + 2;

const sharesColumn = (a: LayoutNode, b: LayoutNode) => a.x < b.x + b.width && b.x < a.x + a.width;
const overlaps = (a: LayoutNode, b: LayoutNode) => sharesColumn(a, b) && a.y < b.y + b.height && b.y < a.y + a.height;

/** Positions added at the end of its level's column, or else indented below its parent if that ends a column. */
function appendNode(added: LayoutNode, positioned: LayoutNode[]): LayoutNode | undefined {
  const sibling = positioned.find(({ level, isIndented }) => level === added.level && !isIndented);
  const anchor = sibling ?? positioned.find(({ node }) => node.id === added.parentId);
  if (!anchor) return undefined;
  const bottom = Math.max(
    ...positioned.filter((other) => sharesColumn(anchor, other)).map(({ y, height }) => y + height),
  );
  if (!sibling && bottom > anchor.y + anchor.height) return undefined;
  const { x, width, columnLabelWidth } = anchor;
  const indent = sibling ? 0 : indentWidth;
  return { ...added, x: x + indent, y: bottom + gap, width: width - indent, columnLabelWidth, isIndented: !sibling };
}

/**
 * Adjusts computed so that the nodes of previous keep their positions. It returns computed itself if a node changes
 * its level, or if the result has an overlap or does not fit a canvas of this size.
 */
export function stabilizeLayout(previous: Layout, computed: Layout, size: Size): Layout {
  const common = [...computed.nodes.values()].filter(({ node }) => previous.nodes.has(node.id));
  if (common.length * 2 < computed.nodes.size) return computed;
  const nodes: Layout["nodes"] = new Map();
  for (const current of new Set([...common, ...computed.nodes.values()])) {
    const { node, members, height, level, parentId } = current;
    const before = previous.nodes.get(node.id);
    if (before && (before.level !== level || (before.isIndented && before.parentId !== parentId))) return computed;
    const moved = before ? { ...before, node, members, height, parentId } : appendNode(current, [...nodes.values()]);
    if (!moved || nodes.values().some((other) => overlaps(moved, other))) return computed;
    nodes.set(node.id, moved);
  }
  const edges: Layout["edges"] = new Map();
  for (const [id, layoutEdge] of computed.edges) {
    const { dependent, dependency } = layoutEdge.edge;
    const [parentId, childId] = layoutEdge.isToParent ? [dependent, dependency] : [dependency, dependent];
    const child = nodes.get(childId);
    if (!child?.isIndented || child.parentId === parentId) edges.set(id, layoutEdge);
  }
  return computeFitZoom(computeExtent({ nodes, edges }), size) < minReadableZoom ? computed : { nodes, edges };
}
