import { ArrowUpRight, Crosshair, Route, RouteOff, Waves, X } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery, useApiList } from "../../api/hooks";
import type { Node, Trace } from "../../api/schema";
import { IconButton } from "../../design/controls";
import { formatCount } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { type QueryState, QueryResult, Notice, Panel, ScrollArea } from "../../design/containers";
import { useView } from "../../shell/view";
import { Hops, InlineNodeLink } from "../../domain/Hops";
import { isConstruct, isGroup, parseNodeId } from "../../domain/kinds";
import { NodeName, LocationLabel } from "../../domain/nodes";
import { Source } from "../../domain/Source";
import { usePresence } from "./hooks";
import { createFocusState } from "./ScopeBar";

/** Shows the selected nodes and the actions that apply to them. */
export function Inspector({ ids }: { ids: string[] }) {
  const view = useView();
  const revision = view.get("revision");
  const nodes = ids.map(parseNodeId);
  const [first, second] = nodes;
  const absenceNotice = usePresence(second ? undefined : first?.id).notice;
  const constructIds = nodes.filter((node) => isConstruct(node.kind)).map((node) => node.id);
  return (
    <Panel
      title="Selection"
      note="Shift-click adds to it"
      actions={
        view.get("selected") && (
          <IconButton icon={X} label="Clear the selection" onClick={() => view.set({ selected: undefined })} />
        )
      }
    >
      <div className="padded stack selection">
        {nodes.map((node) => (
          <NodeName key={node.id} node={node} />
        ))}
        <div className="inline wrap">
          {first && !second && first.id !== view.get("focus") && (
            <Link className="button" href={view.getUrl(createFocusState(first.id))}>
              <Crosshair size={14} /> Focus
            </Link>
          )}
          {first && second && nodes.length === 2 && (
            <Link className="button" href={view.getUrl({ ...createFocusState(first.id), target: second.id })}>
              <Route size={14} /> Trace
            </Link>
          )}
          {constructIds.length > 0 && !absenceNotice && (
            <Link className="button" href={view.getPageUrl("whatif", { id: constructIds, revision })}>
              <Waves size={14} /> What if
            </Link>
          )}
          {first && !second && (
            <Link className="button" href={view.getPageUrl("node", { id: first.id, revision })}>
              <ArrowUpRight size={14} /> Open
            </Link>
          )}
        </div>
      </div>
      {absenceNotice ??
        (first && !second && (isGroup(first.kind) ? <Members group={first} /> : <NodeSummary node={first} />))}
    </Panel>
  );
}

function Members({ group }: { group: Node }) {
  const view = useView();
  const members = useApiList(
    "node/members",
    { node: group.id, revision: view.get("revision"), kind: view.getAll("kind") },
    { keepPrevious: true },
  );
  return (
    <PagedList list={members} rowHeight={32} empty={<p className="padded muted">It has no members of these kinds.</p>}>
      {(member) => (
        <Link className="row" href={view.getUrl(createFocusState(member.id))}>
          <NodeName node={member} />
        </Link>
      )}
    </PagedList>
  );
}

function NodeSummary({ node }: { node: Node }) {
  const detail = useApiQuery("node", { node: node.id, revision: useView().get("revision") }, { keepPrevious: true });
  return (
    <QueryResult query={detail}>
      {({ summary, source, dependencies, dependents }) => (
        <ScrollArea>
          <div className="padded stack selection">
            {summary && <p>{summary}</p>}
            <p className="muted small">
              Depends on {formatCount(dependencies, "node")}, and has {formatCount(dependents, "dependent")}.
            </p>
            <LocationLabel location={source} />
          </div>
          {source && <Source snippet={source} />}
        </ScrollArea>
      )}
    </QueryResult>
  );
}

export function PathPanel({ trace }: { trace: QueryState<Trace> }) {
  const revision = useView().get("revision");
  const { reversed, hops: path = [] } = trace.data ?? {};
  const [start, end] = [path[0]?.dependency, path.at(-1)?.dependent];
  return (
    <Panel
      title={reversed ? "Reverse path" : "Shortest path"}
      note={trace.data?.found && formatCount(trace.data.hops.length, "hop")}
    >
      <QueryResult query={trace}>
        {({ found, hops }) =>
          found ? (
            <ScrollArea>
              {reversed && start && end && (
                <p className="banner" data-tone="amber">
                  <RouteOff size={14} />
                  <span>
                    No path leads from <InlineNodeLink node={end} revision={revision} /> to{" "}
                    <InlineNodeLink node={start} revision={revision} />, but one leads back.
                  </span>
                </p>
              )}
              <div className="padded">
                <Hops hops={hops} revision={revision} />
              </div>
            </ScrollArea>
          ) : (
            <Notice icon={RouteOff} title="Neither depends on the other" />
          )
        }
      </QueryResult>
    </Panel>
  );
}
