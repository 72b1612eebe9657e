import { CircleDashed } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";
import { useApiList } from "../../api/hooks";
import type { DependentItem, ImpactSummary } from "../../api/schema";
import { Notice, Panel, ScrollArea } from "../../design/containers";
import { Badge, SegmentedControl } from "../../design/controls";
import { capitalize, formatCompact } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { PathStep, ScenarioStep } from "../../domain/Hops";
import { parseNodeId, splitName } from "../../domain/kinds";
import { InlineMarkdown, NodeName } from "../../domain/nodes";
import { CsvLink } from "../../export/CsvLink";
import type { Path } from "../../graph/scene";
import { useView } from "../../shell/view";
import { ChangeDetail } from "./ChangeDetail";
import { formatOwners } from "./DependentSummary";
import { ReachGraph } from "./ReachGraph";
import { type ImpactParams, readSelectedList } from "./selection";

interface Props {
  cause: ImpactParams;
  /** The dependent system. */
  system: string;
  summary: ImpactSummary | undefined;
  children: ReactNode;
}

const dependentListNames = ["scenarios", "constructs"] as const;
/** The API's largest page, so that the item of a URL is found without scrolling. */
const pageSize = 10000;

/** Converts item's path for the graph of ownSystem. Other systems' nodes get their system as an id prefix, as ids can collide. */
function buildGraphPath({ path }: DependentItem, ownSystem: string): Path | undefined {
  const getNode = (system: string, id: string) => ({
    ...parseNodeId(id),
    id: system === ownSystem ? id : `[${system}] ${id}`,
  });
  const hops = path.map((hop) => ({
    ...hop,
    dependent: getNode(hop.system, hop.dependent),
    dependency: getNode(hop.dependency_system, hop.dependency),
    sentence: `${hop.dependent} ${hop.phrase} ${hop.dependency}`,
  }));
  return hops[0] && { origin: hops[0].dependency, hops };
}

/** Shows what an impact reaches in one dependent system, with the path from the change through each link. */
export function DependentImpact({ cause, system, summary, children }: Props) {
  const view = useView();
  const counts = summary?.dependent_systems?.find((dependent) => dependent.system === system);
  const list =
    (readSelectedList(view) ?? (counts?.scenarios === 0 ? "constructs" : "scenarios")) === "scenarios"
      ? "scenarios"
      : "constructs";
  const params = { ...cause, dependent: system, list } as const;
  const rows = useApiList("impact/dependents", { ...params, limit: pageSize });
  // A row without a node is a warning, which DependentSummary shows.
  const items = rows.data?.items.flatMap(({ node, ...row }) => (node ? [{ ...row, node }] : [])) ?? [];
  const index = Math.max(
    items.findIndex(({ node }) => node.id === view.get("item")),
    0,
  );
  const selected = rows.data?.items.filter(({ node }) => node)[index];
  const path = useMemo(() => selected && buildGraphPath(selected, view.system), [selected, view.system]);
  const isSelected = ({ node }: DependentItem) => node?.id === selected?.node?.id;
  // The cause of an item that only a whole result reaches is that result's reason, not a change's id.
  const change = cause.change ?? (summary?.scenarios.whole === selected?.cause ? undefined : selected?.cause);
  return (
    <>
      <div className="sidebar">
        <Panel
          title="Dependent system"
          note={counts ? `${system} at ${counts.revision.name}` : system}
          actions={<CsvLink endpoint="impact/dependents" params={params} />}
        >
          <div className="toolbar">
            <SegmentedControl
              label="List"
              options={dependentListNames.map((value) => ({
                value,
                label: `${capitalize(value)} ${counts ? formatCompact(counts[value]) : ""}`,
              }))}
              value={list}
              onChange={(next) => view.set({ list: next, item: undefined })}
            />
          </div>
          <PagedList
            list={{ ...rows, data: rows.data && { items, total: items.length } }}
            rowHeight={32}
            isScrollTarget={isSelected}
            empty={
              <Notice icon={CircleDashed} title={`No ${list} were reached`}>
                <p>This does not confirm any earlier test result.</p>
              </Notice>
            }
          >
            {(item) => (
              <Link className="row" aria-current={isSelected(item)} href={view.getUrl({ item: item.node.id })}>
                <NodeName node={item.node} />
                <span className="align-end aside muted small">{item.owners.join(", ")}</span>
              </Link>
            )}
          </PagedList>
        </Panel>
      </div>
      <div className="explanation">
        {children}
        <ReachGraph cause={cause} path={path} />
        {selected && (
          <div className="details">
            <SystemPath item={selected} revision={cause.to} />
            {!cause.whatif && <ChangeDetail cause={cause} id={change} pending={false} />}
          </div>
        )}
      </div>
    </>
  );
}

/** Shows item's path as one sentence per hop. revision is that of the queried system. */
function SystemPath({ item, revision }: { item: DependentItem; revision: string | undefined }) {
  const view = useView();
  const renderLink = (system: string, id: string) => (
    <Link
      className="link"
      title={id}
      href={view.getSystemUrl(system, "node", { id, revision: system === view.system ? revision : undefined })}
    >
      <strong>{splitName(parseNodeId(id)).title}</strong>
    </Link>
  );
  return (
    <Panel title={`Why it is ${item.node?.kind === "scenario" ? "owed" : "reached"}`} note={formatOwners(item.owners)}>
      <ScrollArea>
        <div className="padded">
          {item.path.length === 0 && <InlineMarkdown text={capitalize(item.cause ?? "")} />}
          <ol className="hops" aria-label="Path">
            {item.path.map((hop, index) => (
              <PathStep key={index} node={parseNodeId(hop.dependent)}>
                {hop.system !== hop.dependency_system && (
                  <>
                    <Badge tone="accent">{hop.system}</Badge>{" "}
                  </>
                )}
                {renderLink(hop.system, hop.dependent)} <span className="muted">{hop.phrase}</span>{" "}
                {renderLink(hop.dependency_system, hop.dependency)}
                {hop.system !== hop.dependency_system && <span className="muted"> of {hop.dependency_system}</span>}
                <ScenarioStep step={hop.step} />
              </PathStep>
            ))}
          </ol>
        </div>
      </ScrollArea>
    </Panel>
  );
}
