import { SearchX, X } from "lucide-react";
import { useEffect, useMemo } from "react";
import { Link } from "wouter";
import { useApiList } from "../../api/hooks";
import type { Revision, System } from "../../api/schema";
import { formatNumber } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { Notice, Panel } from "../../design/containers";
import { CsvLink } from "../../export/CsvLink";
import { BranchSelect } from "../../pickers/BranchSelect";
import { Filter } from "../../pickers/Filter";
import { useView, type View } from "../../shell/view";
import { parseNodeId } from "../../domain/kinds";
import { ComparisonPanel } from "./ComparisonPanel";
import { assignLanes } from "./lanes";
import { RevisionRow, rowHeight } from "./RevisionRow";
import { toggleRevision, useSelectedRevisions } from "./selection";

const maxLanes = 8;

/** Returns the coupling pair that the URL filters the list by, if any. */
function readCouplingFilter(view: View) {
  const [source, target] = [view.get("source"), view.get("target")];
  if (!source || !target) return undefined;
  const by = parseNodeId(source).kind === "domain" ? ("domain" as const) : ("component" as const);
  return { source, target, by, to: view.get("branch"), last: Number(view.get("last") ?? 0), rules: view.rules };
}

export function RevisionsPage({ system }: { system: System }) {
  const view = useView();
  const [branch, q, coupling] = [view.get("branch"), view.get("q"), readCouplingFilter(view)];
  const params = { to: branch, all: !branch, q, rules: view.rules };
  const revisions = useApiList("revisions", coupling ? undefined : params, { keepPrevious: true });
  const coupled = useApiList("coupling/revisions", coupling);
  const list = coupling ? coupled : revisions;
  const listed = list.data?.items;
  const selected = useSelectedRevisions(listed);
  const isSelected = (revision: Revision) => selected.some(({ id }) => id === revision.id);
  const lastOrdinal = listed?.at(-1)?.ordinal ?? 0;
  const needsNextPage = !list.error && selected.some(({ ordinal }) => ordinal < lastOrdinal);
  useEffect(() => {
    if (needsNextPage) list.loadMore();
  }, [needsNextPage, list]);
  // Lanes in a filtered list would show a false ancestry.
  const showLanes = !q && !coupling;
  const lanes = useMemo(
    () =>
      showLanes && listed
        ? assignLanes(
            branch ? listed.map((revision) => ({ ...revision, parents: revision.parents.slice(0, 1) })) : listed,
          )
        : [],
    [showLanes, branch, listed],
  );
  const laneCount = Math.min(
    maxLanes,
    1 + Math.max(0, ...lanes.map((row) => Math.max(row.commitLane, ...row.outgoing))),
  );
  return (
    <div className="workspace revisions">
      <Panel
        title="Revisions"
        note={list.data && `${formatNumber(list.data.total)} · select two to compare them`}
        actions={
          coupling ? (
            <>
              <Link className="button" title="Show every revision" href={view.getPageUrl("revisions")}>
                {parseNodeId(coupling.source).name} reached {parseNodeId(coupling.target).name} <X size={13} />
              </Link>
              <CsvLink endpoint="coupling/revisions" params={coupling} />
            </>
          ) : (
            <>
              <Filter label="Tag, author or subject" />
              <BranchSelect emptyLabel="All branches" />
              <CsvLink endpoint="revisions" params={params} />
            </>
          )
        }
      >
        <div className="inline column-headers muted small" aria-hidden>
          <span className="grow">Revision</span>
          <span className="verdicts">Changes</span>
          <span className="reached">Reached</span>
          <span className="owed">Scenarios owed</span>
          <span className="owed optional">Artifacts owed</span>
        </div>
        <PagedList
          list={list}
          rowHeight={rowHeight}
          isScrollTarget={isSelected}
          empty={<Notice icon={SearchX} title="No revision matches" />}
        >
          {(revision, index) => (
            <RevisionRow
              revision={revision}
              lanes={{ row: lanes[index], count: laneCount }}
              selected={isSelected(revision)}
              onToggle={() => view.set(toggleRevision(selected, revision))}
            />
          )}
        </PagedList>
      </Panel>
      {system.latest && <ComparisonPanel latest={system.latest.id} />}
    </div>
  );
}
