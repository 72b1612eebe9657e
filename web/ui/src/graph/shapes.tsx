import { kindStyles } from "../domain/kinds";
import { statusStyles } from "../domain/nodes";
import { formatEdgeLabel, truncateMiddle, fonts, measureEdgeLabel, formatNodeLabel, measureTag } from "./labels";
import { type Layout, nodeHeight, type LayoutEdge, type LayoutNode, textInset } from "./layout";
import { routeEdge } from "./route";

// Nodes and edges are plain SVG, so the canvas and the exported file share their rendering code.

export type Emphasis = "highlighted" | "selected" | "dimmed" | undefined;

export function NodeShape({ positioned, emphasis }: { positioned: LayoutNode; emphasis: Emphasis }) {
  const { node, width, height } = positioned;
  const { icon: Icon, tone } = kindStyles[node.kind];
  const { title, caption } = formatNodeLabel(node);
  const cornerRadius = node.kind === "scenario" ? height / 2 : node.kind === "artifact" ? 1 : 7;
  const tagWidth = measureTag(node.mark);
  // A member's tag is inside its row, and any other on the border of the box.
  const maxTextWidth = width - textInset.left - textInset.right - (node.group ? tagWidth : 0);
  return (
    <g
      className="node"
      data-kind={node.kind}
      data-emphasis={emphasis}
      data-mark={node.mark}
      data-member={node.group && true}
      data-origin={node.origin || undefined}
    >
      <rect className="box" width={width} height={height} rx={cornerRadius} />
      <Icon x={8} y={Math.min(height, nodeHeight) / 2 - 7.5} size={15} data-tone={tone} />
      <text className="title" x={textInset.left} y={15.5}>
        {truncateMiddle(title, fonts.title, maxTextWidth)}
      </text>
      {!node.group && (
        <text x={textInset.left} y={29}>
          {truncateMiddle(caption, fonts.caption, maxTextWidth)}
        </text>
      )}
      {node.mark && (
        <g
          className="tag"
          data-tone={statusStyles[node.mark].tone}
          transform={`translate(${width - tagWidth - 6} ${node.group ? 4.5 : -8})`}
        >
          <rect width={tagWidth} height={13} rx={6.5} />
          <text x={tagWidth / 2} y={10}>
            {node.mark}
          </text>
        </g>
      )}
    </g>
  );
}

export function EdgeShape({
  positioned,
  layout,
  emphasis,
}: {
  positioned: LayoutEdge;
  layout: Layout;
  emphasis: Emphasis;
}) {
  const { edge } = positioned;
  const route = routeEdge(positioned, layout);
  if (!route) return null;
  const { label } = route;
  const text = formatEdgeLabel(edge);
  const width = measureEdgeLabel(edge);
  return (
    <g className="edge" data-emphasis={emphasis} data-mark={edge.mark}>
      <path className="edge-line" d={route.line} />
      <path className="arrow" d={route.arrow} />
      {text && (
        <>
          <rect x={label.x - width / 2} y={label.y - 7} width={width} height={14} rx={4} />
          <text x={label.x} y={label.y + 3.5}>
            {text}
          </text>
        </>
      )}
    </g>
  );
}
