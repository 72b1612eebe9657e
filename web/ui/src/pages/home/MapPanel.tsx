import { Box, CircleHelp, TriangleAlert } from "lucide-react";
import { type CSSProperties, useState } from "react";
import { Link } from "wouter";
import { Panel, ScrollArea } from "../../design/containers";
import { formatCount } from "../../design/format";
import { useSize } from "../../design/useSize";
import { useView } from "../../shell/view";
import { positionSystems, type SystemGrid } from "./mapLayout";
import { isBroken, type MapEdge, type MapNode } from "./systemMap";

/** Below this scale labels are unreadable, so a wider map scrolls. */
const minScale = 0.8;
const padding = 16;
const legend = { gray: "resolved", amber: "drifted", red: "missing or unreadable" } as const;

function getEdgeTone({ links }: MapEdge) {
  if (links.some(isBroken)) return "red";
  return links.some(({ status }) => status === "drifted") ? "amber" : "gray";
}

export function MapPanel({ grid }: { grid: SystemGrid }) {
  const [ref, size] = useSize();
  const availableWidth = size ? size.width - 2 * padding : Infinity;
  const layout = positionSystems(grid, availableWidth);
  const [activeName, setActiveName] = useState<string>();
  const activeEdges = layout.edges.filter((edge) => edge.dependency === activeName || edge.dependent === activeName);
  const activeNames = new Set(activeEdges.flatMap(({ dependency, dependent }) => [dependency, dependent]));
  const { width, height } = layout;
  const zoom = Math.max(minScale, Math.min(1, availableWidth / width));
  const hasLinks = layout.edges.length > 0;
  return (
    <Panel title="Map" note={hasLinks && "A change propagates along the arrows"}>
      <div ref={ref} />
      {hasLinks && (
        <>
          <ScrollArea>
            <div className="system-map" data-compact={grid.isCompact} style={{ width, height, zoom }}>
              <svg width={width} height={height} aria-hidden>
                {layout.edges.map((edge) => (
                  <g
                    key={`${edge.dependency}\n${edge.dependent}`}
                    data-tone={getEdgeTone(edge)}
                    data-active={activeName && activeEdges.includes(edge)}
                  >
                    <title>{edge.links.map(({ from, to, status }) => `${from} → ${to}: ${status}`).join("\n")}</title>
                    <path d={edge.line} className="line" />
                    <path d={edge.arrow} />
                  </g>
                ))}
              </svg>
              {layout.nodes.map(({ node, box }) => (
                <SystemNode
                  key={node.name}
                  node={node}
                  style={{ ...box, opacity: activeName && !activeNames.has(node.name) ? 0.4 : 1 }}
                  onActivate={setActiveName}
                />
              ))}
            </div>
          </ScrollArea>
          <ul className="map-legend inline muted small">
            {Object.entries(legend).map(([tone, label]) => (
              <li key={tone} className="inline" data-tone={tone}>
                {label}
              </li>
            ))}
          </ul>
        </>
      )}
      {grid.unlinked.length > 0 && (
        <div className="unlinked" data-compact={grid.isCompact}>
          <p className="muted small">
            {hasLinks ? "Without links" : "No links yet. Declare dependencies and mirrors in ripple.yaml."}
          </p>
          {grid.unlinked.map((node) => (
            <SystemNode key={node.name} node={node} />
          ))}
        </div>
      )}
    </Panel>
  );
}

const statusStyles = {
  selected: { icon: Box, tone: "accent" },
  excluded: { icon: Box, tone: "gray" },
  missing: { icon: CircleHelp, tone: "red" },
  unreadable: { icon: TriangleAlert, tone: "red" },
} as const;

function SystemNode(props: { node: MapNode; style?: CSSProperties; onActivate?: (name?: string) => void }) {
  const { node, style, onActivate } = props;
  const view = useView();
  const { icon: Icon, tone } = statusStyles[node.status];
  const caption = node.system ? formatCount(node.system.size.constructs, "construct") : `${node.status} system`;
  const attributes = {
    className: "system-node inline",
    "data-status": node.status,
    title: `${node.name}: ${caption}`,
    style,
    onMouseEnter: () => onActivate?.(node.name),
    onFocus: () => onActivate?.(node.name),
    onMouseLeave: () => onActivate?.(),
    onBlur: () => onActivate?.(),
  };
  const content = (
    <>
      <Icon size={14} data-tone={tone} />
      <span className="stack">
        <strong className="truncate">{node.name}</strong>
        <span className="truncate muted small">{caption}</span>
      </span>
    </>
  );
  return node.system ? (
    <Link href={view.getSystemUrl(node.name)} {...attributes}>
      {content}
    </Link>
  ) : (
    <span {...attributes}>{content}</span>
  );
}
