import { ListChecks, SearchX } from "lucide-react";
import { Link } from "wouter";
import { useApiList } from "../../api/hooks";
import type { PendingScenario, PendingSummary } from "../../api/schema";
import { Notice, Panel } from "../../design/containers";
import { Badge, Select } from "../../design/controls";
import { formatDate, formatNumber } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { getRevisionTitle } from "../../domain/changes";
import { DownloadLink } from "../../export/DownloadLink";
import { Filter } from "../../pickers/Filter";
import { useView } from "../../shell/view";
import { PendingReason } from "./PendingReason";
import { getStatusTone, pendingStatuses } from "./statuses";

/** Lists the scenarios that summary counts, beside the reason of the selected one. */
export function PendingList({ summary }: { summary: PendingSummary }) {
  const view = useView();
  const status = view.getOneOf("status", pendingStatuses);
  const scope = { revision: summary.revision.id, implementation: summary.implementation || undefined };
  const params = { ...scope, status: status && [status], q: view.get("q") };
  const list = useApiList("pending", { ...params, omit_paths: true }, { keepPrevious: true });
  const selectedId = view.get("item") ?? list.data?.items[0]?.scenario;
  const statusOptions = pendingStatuses
    .filter((value) => summary.counts[value] || value === status)
    .map((value) => ({ value, label: `${value} (${formatNumber(summary.counts[value] ?? 0)})` }));
  if (Object.keys(summary.counts).length === 0) {
    return (
      <Notice icon={ListChecks} title="No scenario is pending">
        <p>Ripple sees changes to the specification, and none to the implementation.</p>
      </Notice>
    );
  }
  return (
    <div className="pending">
      <Panel
        title="To run"
        note={list.data && formatNumber(list.data.total)}
        actions={
          <>
            <Filter label="Scenario id" />
            <Select
              label="Status"
              value={status ?? ""}
              options={[{ value: "", label: "All statuses" }, ...statusOptions]}
              onChange={(value) => view.set({ status: value, item: undefined })}
            />
            <DownloadLink label="CSV" endpoint="pending.csv" params={params} extension="csv" />
            <DownloadLink
              label="Ids"
              hint="The JSON array for ess verify conform select --ids"
              endpoint="pending/ids"
              params={params}
              extension="json"
            />
          </>
        }
      >
        <PagedList
          list={list}
          rowHeight={52}
          isScrollTarget={(item) => item.scenario === selectedId}
          empty={<Notice icon={SearchX} title="No pending scenario matches the filter" />}
        >
          {(item) => (
            <Link
              className="row"
              href={view.getUrl({ item: item.scenario })}
              aria-current={item.scenario === selectedId}
            >
              <span className="stack grow">
                <strong className="truncate" title={item.scenario}>
                  <bdi>{item.scenario}</bdi>
                </strong>
                <span className="muted small truncate">{formatSince(item)}</span>
              </span>
              <Badge tone={getStatusTone(item.status)}>{item.status}</Badge>
            </Link>
          )}
        </PagedList>
      </Panel>
      <PendingReason scope={scope} scenarioId={selectedId} />
    </div>
  );
}

function formatSince({ revision, last_run }: PendingScenario) {
  if (revision) return `Since ${formatDate(revision.time)}: ${getRevisionTitle(revision)}`;
  return last_run ? `In its last run, on ${last_run.name} of ${formatDate(last_run.time)}` : "No report names it";
}
