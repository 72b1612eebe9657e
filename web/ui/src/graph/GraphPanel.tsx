import { type ReactNode, useMemo, useState } from "react";
import type { Params } from "../api/hooks";
import type { Picture } from "../api/schema";
import { SegmentedControl } from "../design/controls";
import { formatNumber } from "../design/format";
import { type QueryState, QueryResult, Panel } from "../design/containers";
import { useSize } from "../design/useSize";
import { CypherButton } from "../export/CypherButton";
import { ExportMenu } from "../export/ExportMenu";
import { useView } from "../shell/view";
import { Canvas, type SelectHandler } from "./Canvas";
import { computeCollapsedLayout } from "./collapse";
import { EdgeTable } from "./EdgeTable";
import { computeLayout } from "./layout";
import { type Path, type Scene, buildScene } from "./scene";
import type { Emphasis } from "./shapes";
import { stabilizeLayout } from "./stabilize";
import type { Size } from "./viewport";

interface Props {
  title: string;
  graphQuery: QueryState<Picture>;
  path?: Path;
  selected?: readonly string[];
  /** While this key is unchanged, nodes keep their positions from one graph view to the next. */
  layoutKey?: string;
  onSelect: SelectHandler;
  cypher?: Params<"cypher">;
  /** Rendered if the graph has no nodes. */
  empty: ReactNode;
  banner?: ReactNode;
}

const emptyGraph: Picture = { nodes: [], edges: [], total: 0 };
/** The size for which an export is laid out if the canvas has not been shown. */
const defaultSize = { width: 1200, height: 800 };
const displays = [
  { value: "graph", label: "Graph" },
  { value: "table", label: "Table" },
] as const;

/** Lays out scene, preserving node positions while layoutKey is unchanged. */
function useLayout(scene: Scene, size: Size, { graphQuery, layoutKey }: Props) {
  // What the user expanded stays expanded.
  const canCollapse = !useView().get("open");
  const computed = useMemo(
    () => (canCollapse ? computeCollapsedLayout : computeLayout)(scene, size),
    [canCollapse, scene, size],
  );
  // Placeholder data belongs to the previous request, so its positions are not preserved.
  const [cached, setCached] = useState({
    computed,
    size,
    layoutKey: graphQuery.isPlaceholderData ? undefined : layoutKey,
    layout: computed,
    viewportKey: computed,
  });
  if (cached.computed === computed) return cached;
  const layout =
    layoutKey !== undefined && layoutKey === cached.layoutKey && size === cached.size
      ? stabilizeLayout(cached.layout, computed, size)
      : computed;
  const next = { computed, size, layoutKey, layout, viewportKey: layout === computed ? computed : cached.viewportKey };
  setCached(next);
  return next;
}

/** A graph with its table view and exports. Clicking a collapsed node expands it. */
export function GraphPanel(props: Props) {
  const { title, graphQuery, path, selected = [], onSelect, cypher, empty, banner } = props;
  const view = useView();
  const display = view.getOneOf("as", ["table"]) ?? "graph";
  const { data = emptyGraph } = graphQuery;
  const scene = useMemo(() => buildScene(data, path), [data, path]);
  const [canvasRef, size] = useSize();
  const { layout, viewportKey } = useLayout(scene, size ?? defaultSize, props);

  const getEmphasis = (id: string): Emphasis => {
    if (selected.includes(id)) return "selected";
    if (scene.highlighted.has(id) || selected.some((node) => !path && id.split("\n").includes(node)))
      return "highlighted";
    return scene.highlighted.size > 0 ? "dimmed" : undefined;
  };
  const handleSelect: SelectHandler = (node, additive) =>
    node.kind === "fold" ? view.set({ open: [...view.getAll("open"), node.id] }) : onSelect(node, additive);
  const visibleCount = scene.nodes.filter(
    ({ id, kind, group }) => kind !== "fold" && (display === "table" || layout.nodes.has(group ?? id)),
  ).length;

  return (
    <Panel
      title={title}
      note={[
        visibleCount > 0 &&
          visibleCount < data.total &&
          `${formatNumber(visibleCount)} of ${formatNumber(data.total)} shown`,
        display === "graph" && layout.edges.size < scene.edges.length && "more edges in the table",
      ]
        .filter(Boolean)
        .join(" · ")}
      actions={
        <>
          {view.get("open") && (
            <button type="button" className="button subtle" onClick={() => view.set({ open: undefined })}>
              Collapse
            </button>
          )}
          {cypher && <CypherButton params={cypher} />}
          {visibleCount > 0 && <ExportMenu scene={scene} layout={layout} getEmphasis={getEmphasis} />}
          <SegmentedControl label="Show as" options={displays} value={display} onChange={(as) => view.set({ as })} />
        </>
      }
    >
      <QueryResult query={graphQuery}>
        {() =>
          scene.nodes.length === 0 ? (
            empty
          ) : (
            <>
              {banner}
              {display === "table" ? (
                <EdgeTable scene={scene} onSelect={handleSelect} />
              ) : (
                <div className="canvas" ref={canvasRef}>
                  {size && (
                    <Canvas
                      layout={layout}
                      size={size}
                      getEmphasis={getEmphasis}
                      viewportKey={viewportKey}
                      onSelect={handleSelect}
                    />
                  )}
                </div>
              )}
            </>
          )
        }
      </QueryResult>
    </Panel>
  );
}
