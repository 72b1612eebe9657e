import { Background, Controls, type Node as FlowNode, type NodeProps, ReactFlow, ViewportPortal } from "@xyflow/react";
import { type ReactNode, useState } from "react";
import type { Node } from "../api/schema";
import { computeViewport, containsBounds, type Size } from "./viewport";
import { type GraphProps, Edges } from "./GraphSvg";
import { formatNodeLabel } from "./labels";
import { computeBounds, computeExtent, expandMembers } from "./layout";
import { NodeShape } from "./shapes";

/** Handles a click on a node. additive is true for a shift-click. */
export type SelectHandler = (node: Node, additive: boolean) => void;

type SelectableFlowNode = FlowNode<{ label: string; shape: ReactNode; onSelect: (additive: boolean) => void }>;

function SelectableNode({ data, width, height }: NodeProps<SelectableFlowNode>) {
  return (
    <button type="button" title={data.label} onClick={(event) => data.onSelect(event.shiftKey)}>
      <svg className="graph-svg" width={width} height={height}>
        {data.shape}
      </svg>
    </button>
  );
}

const nodeTypes = { default: SelectableNode };

interface Props extends GraphProps {
  onSelect: SelectHandler;
  /** The viewport is refitted when this value or size changes, and when the layout outgrows it. */
  viewportKey: unknown;
  size: Size;
}

/** The interactive graph, with pan and zoom. */
export function Canvas({ layout, getEmphasis, onSelect, viewportKey, size }: Props) {
  const extent = computeExtent(layout);
  const layoutNodes = [...layout.nodes.values()].flatMap(expandMembers);
  const fitViewport = () => {
    const emphasized = layoutNodes.filter(({ node }) =>
      ["highlighted", "selected"].includes(getEmphasis(node.id) ?? ""),
    );
    const origins = layoutNodes.filter(({ node }) => node.origin).slice(0, 1);
    const expanded = layoutNodes.filter(({ members }) => members.length > 0);
    const focus = [emphasized, expanded, origins].find((rects) => rects.length > 0) ?? layoutNodes.slice(0, 1);
    const viewport = computeViewport(extent, computeBounds(focus), size);
    return { viewportKey, size, layout, fitted: viewport, viewport };
  };
  const [viewportState, setViewportState] = useState(fitViewport);
  const isOutgrown = viewportState.layout !== layout && !containsBounds(viewportState.fitted, extent, size);
  if (viewportState.viewportKey !== viewportKey || viewportState.size !== size || isOutgrown)
    setViewportState(fitViewport());

  const nodes = layoutNodes.map((layoutNode): SelectableFlowNode => {
    const { node, x, y, width, height } = layoutNode;
    const data = {
      label: node.kind === "fold" ? `Show ${formatNodeLabel(node).title} ${node.holds}` : node.id,
      shape: <NodeShape positioned={layoutNode} emphasis={getEmphasis(node.id)} />,
      onSelect: (additive: boolean) => onSelect(node, additive),
    };
    return { id: node.id, position: { x, y }, width, height, data };
  });
  return (
    <ReactFlow
      aria-label="Graph"
      nodes={nodes}
      nodeTypes={nodeTypes}
      viewport={viewportState.viewport}
      onViewportChange={(viewport) => setViewportState((current) => ({ ...current, viewport }))}
      minZoom={0.1}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      elementsSelectable={false}
      selectionKeyCode={null}
      zoomOnDoubleClick={false}
      panOnScroll
    >
      <Background gap={18} />
      <ViewportPortal>
        <svg className="graph-svg edge-layer" aria-hidden>
          <Edges layout={layout} getEmphasis={getEmphasis} />
        </svg>
      </ViewportPortal>
      <Controls showInteractive={false} />
    </ReactFlow>
  );
}
