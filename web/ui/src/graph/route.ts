import { getCenterY, indentWidth, labelHeight } from "./columns";
import { measureEdgeLabel } from "./labels";
import type { Layout, LayoutEdge } from "./layout";

const arrowLength = 6;
const drawRightArrow = (x: number, y: number) => `M${x} ${y}l${-arrowLength} -3.5v7z`;

/** Returns the SVG path data of an edge's line and arrowhead, and the center of its label, which is beside the child. */
export function routeEdge({ edge, isToParent, portOffset }: LayoutEdge, { nodes }: Layout) {
  const [from, to] = [nodes.get(edge.dependency), nodes.get(edge.dependent)];
  if (!from || !to) return undefined;
  const [parent, child] = isToParent ? [to, from] : [from, to];
  const labelWidth = measureEdgeLabel(edge);
  const childY = getCenterY(child) + portOffset;
  if (child.isIndented) {
    const [x, y] = [parent.x + indentWidth / 3, parent.y + parent.height];
    return {
      line: `M${x} ${y}V${childY - 6}q0 6 6 6H${child.x}`,
      arrow: isToParent ? `M${x} ${y}l-3.5 ${arrowLength}h7z` : drawRightArrow(child.x, childY),
      label: { x: child.x + labelWidth / 2, y: child.y - labelHeight / 2 - 1 },
    };
  }
  // The line curves from the parent to the labels of the child's column, and is horizontal from there.
  const direction = isToParent ? -1 : 1;
  const [parentX, childX] = isToParent ? [to.x, from.x + from.width] : [from.x + from.width, to.x];
  const parentY = getCenterY(parent);
  const labelEnd = childX - direction * (arrowLength + 1);
  const curveEnd = labelEnd - direction * Math.max(child.columnLabelWidth, labelWidth);
  const middle = (parentX + curveEnd) / 2;
  return {
    line: `M${parentX} ${parentY}C${middle} ${parentY} ${middle} ${childY} ${curveEnd} ${childY}H${childX}`,
    arrow: drawRightArrow(to.x, isToParent ? parentY : childY),
    label: { x: (curveEnd + labelEnd) / 2, y: childY },
  };
}
