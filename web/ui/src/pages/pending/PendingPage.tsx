import { ClipboardList } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery } from "../../api/hooks";
import type { PendingSummary, System } from "../../api/schema";
import { CodeBlock } from "../../design/CodeBlock";
import { Notice, QueryResult } from "../../design/containers";
import { Select } from "../../design/controls";
import { formatCount } from "../../design/format";
import { Statistic } from "../../domain/Statistics";
import { TipWarning } from "../../domain/TipWarning";
import { RevisionPicker } from "../../pickers/RevisionPicker";
import { useView } from "../../shell/view";
import { NoGraphNotice } from "../NoGraphNotice";
import { PendingList } from "./PendingList";
import { type PendingStatus, pendingStatuses, statusGroups } from "./statuses";

const countPending = ({ counts }: PendingSummary, statuses: PendingStatus[]) =>
  statuses.reduce((sum, status) => sum + (counts[status] ?? 0), 0);

export function PendingPage({ system }: { system: System }) {
  const view = useView();
  const params = { revision: view.get("revision"), implementation: view.get("implementation") };
  const query = useApiQuery("pending/summary", system.latest && params);
  if (!system.latest) return <NoGraphNotice />;
  const summary = query.data;
  const hasReports = summary !== undefined && summary.implementations.length > 0;
  return (
    <div className="workspace">
      {!params.revision && <TipWarning />}
      <div className="heading">
        <div className="stack grow">
          <h1>Pending scenarios</h1>
          <div className="inline">
            {hasReports && (
              <Select
                label="Implementation"
                value={summary.implementation}
                options={[...new Set([...summary.implementations, summary.implementation])].map((name) => ({
                  value: name,
                  label: name,
                }))}
                onChange={(implementation) => view.set({ implementation, item: undefined })}
              />
            )}
            <RevisionPicker
              label="At"
              value={summary?.revision}
              onSelect={(revision) => view.set({ revision, item: undefined })}
            />
            <span className="muted truncate">{summary?.revision.subject}</span>
          </div>
        </div>
        {summary && (
          <dl className="statistics">
            <Statistic label="Pending" value={countPending(summary, pendingStatuses)} />
            {statusGroups.map(({ label, statuses }) => (
              <Statistic key={label} label={label} value={countPending(summary, statuses)} />
            ))}
          </dl>
        )}
      </div>
      <QueryResult query={query}>
        {(loaded) =>
          hasReports || view.get("status") ? <PendingList summary={loaded} /> : <NoReportNotice summary={loaded} />
        }
      </QueryResult>
    </div>
  );
}

function NoReportNotice({ summary }: { summary: PendingSummary }) {
  const view = useView();
  const commands = [
    "ess verify conform run --suite suite.json --report-format 2 \\",
    "  --report-out report.json --target process -- ./adapter",
    "ripple ingest HEAD:spec --suite suite.json --report report.json",
  ];
  return (
    <Notice icon={ClipboardList} tone="accent" title="No report is attached to this system">
      <p>
        Every scenario counts as never run. Attach the report of a conformance run to its revision, and this page lists
        what did not pass and what later changes select.
      </p>
      <CodeBlock text={commands.join("\n")} />
      <Link className="button" href={view.getUrl({ status: "never-run" })}>
        List {formatCount(countPending(summary, pendingStatuses), "scenario")}
      </Link>
    </Notice>
  );
}
