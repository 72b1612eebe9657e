import { RouteOff, SearchX } from "lucide-react";
import { useMemo } from "react";
import { Redirect } from "wouter";
import { useApiQuery } from "../../api/hooks";
import type { System } from "../../api/schema";
import { Notice, Panel } from "../../design/containers";
import type { SelectHandler } from "../../graph/Canvas";
import { GraphPanel } from "../../graph/GraphPanel";
import { toggleValue, useView } from "../../shell/view";
import { isGroup } from "../../domain/kinds";
import { NoGraphNotice } from "../NoGraphNotice";
import { useChangeStatuses, usePresence } from "./hooks";
import { Inspector, PathPanel } from "./Inspector";
import { Outline } from "./Outline";
import { RevisionSlider } from "./RevisionSlider";
import { readScope, ScopeBar } from "./ScopeBar";

export function ExplorePage({ system }: { system: System }) {
  return system.latest ? <Explorer /> : <NoGraphNotice />;
}

const queryOptions = { keepPrevious: true };

function Explorer() {
  const view = useView();
  const revision = view.get("revision");
  const { focus, target, direction, depth, kind } = readScope(view);
  const [expand, open, selected] = [view.getAll("expand"), view.getAll("open"), view.getAll("selected")];

  const neighborhoodParams =
    focus && !target ? { revision, node: focus, direction, depth: Number(depth), kind, open, size: 22 } : undefined;
  const overview = useApiQuery(
    "overview",
    focus ? undefined : { revision, expand, kind, open, size: 20 },
    queryOptions,
  );
  const neighborhood = useApiQuery("node/neighbourhood", neighborhoodParams, queryOptions);
  const ends = [usePresence(focus), usePresence(target)];
  const absenceNotice = ends.find(({ notice }) => notice)?.notice;
  // A trace between nodes that the revision lacks is an error, so it waits for their presence.
  const canTrace = focus && target && !absenceNotice && !ends.some(({ isPending }) => isPending);
  const trace = useApiQuery("trace", canTrace ? { revision, source: focus, target } : undefined, queryOptions);
  const path = useMemo(() => {
    const hops = trace.data?.hops ?? [];
    return hops[0] && { origin: hops[0].dependency, hops };
  }, [trace.data]);
  const query = !focus ? overview : neighborhoodParams ? neighborhood : { ...trace, data: trace.data?.picture };
  const graphQuery = { ...query, data: useChangeStatuses(query.data) };
  const title = !focus ? "Domains and components" : neighborhoodParams ? "Neighborhood" : "Trace";

  // A system with one domain would show a single box, so that domain is expanded.
  const onlyGroup =
    overview.data?.total === 1 && !overview.isPlaceholderData && expand.length === 0 && overview.data.nodes[0];
  if (onlyGroup) return <Redirect to={view.getUrl({ expand: onlyGroup.id })} replace />;

  const handleSelect: SelectHandler = (node, additive) => {
    if (additive) view.set({ selected: toggleValue(selected, node.id) });
    else if (!focus && isGroup(node.kind)) view.set({ selected: node.id, expand: toggleValue(expand, node.id) });
    else view.set({ selected: node.id });
  };
  const inspected = selected.length > 0 ? selected : focus ? [focus] : [];
  return (
    <div className="workspace">
      <ScopeBar />
      <div className="explorer">
        <div className="stack">
          {absenceNotice ? (
            <Panel title={title}>{absenceNotice}</Panel>
          ) : (
            <GraphPanel
              title={title}
              graphQuery={graphQuery}
              path={path}
              selected={selected}
              layoutKey={
                target ? undefined : view.getUrl({ revision: undefined, line: undefined, selected: undefined })
              }
              onSelect={handleSelect}
              cypher={
                target
                  ? { view: "trace", to: revision, node: focus, target }
                  : focus
                    ? { view: "neighbourhood", to: revision, node: focus, direction, depth: Number(depth), kind }
                    : { view: "overview", to: revision, expand, kind }
              }
              empty={
                target ? (
                  <Notice icon={RouteOff} title="No path connects these nodes" />
                ) : (
                  <Notice icon={SearchX} title="No nodes to show at this revision" />
                )
              }
            />
          )}
          <RevisionSlider />
        </div>
        {absenceNotice ? (
          <Outline />
        ) : focus && target && selected.length === 0 ? (
          <PathPanel trace={trace} />
        ) : inspected.length > 0 ? (
          <Inspector ids={inspected} />
        ) : (
          <Outline />
        )}
      </div>
    </div>
  );
}
