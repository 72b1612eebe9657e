import { computeExtent, type Layout, expandMembers } from "./layout";
import { EdgeShape, type Emphasis, NodeShape } from "./shapes";

export interface GraphProps {
  layout: Layout;
  getEmphasis: (id: string) => Emphasis;
}

/** Renders the edges, with the highlighted ones on top. */
export function Edges({ layout, getEmphasis }: GraphProps) {
  const getZIndex = (id: string) => Number(getEmphasis(id) === "highlighted");
  return (
    <>
      {[...layout.edges]
        .toSorted(([a], [b]) => getZIndex(a) - getZIndex(b))
        .map(([id, positioned]) => (
          <EdgeShape key={id} positioned={positioned} layout={layout} emphasis={getEmphasis(id)} />
        ))}
    </>
  );
}

/** Renders the entire graph as one SVG element, for export. */
export function GraphSvg({ layout, getEmphasis }: GraphProps) {
  const margin = 24;
  const extent = computeExtent(layout);
  const [width, height] = [extent.width + 2 * margin, extent.height + 2 * margin];
  return (
    <svg className="graph-svg" width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
      <rect className="graph-background" width={width} height={height} />
      <g transform={`translate(${margin - extent.x} ${margin - extent.y})`}>
        <Edges layout={layout} getEmphasis={getEmphasis} />
        {[...layout.nodes.values()].flatMap(expandMembers).map((positioned) => (
          <g key={positioned.node.id} transform={`translate(${positioned.x} ${positioned.y})`}>
            <NodeShape positioned={positioned} emphasis={getEmphasis(positioned.node.id)} />
          </g>
        ))}
      </g>
    </svg>
  );
}
