import { ArrowRight, GitCompareArrows, SearchCheck } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery, useApiList } from "../../api/hooks";
import { PagedList } from "../../design/PagedList";
import { QueryResult, Notice, Panel } from "../../design/containers";
import { CsvLink } from "../../export/CsvLink";
import { useReleases } from "../../pickers/refs";
import { RevisionPicker } from "../../pickers/RevisionPicker";
import { useView } from "../../shell/view";
import { ChangeSummary } from "../../domain/changes";
import { ImpactStatistics } from "../../domain/Statistics";

/** Summarizes the comparison of the two selected revisions, by default the last two releases. */
export function ComparisonPanel({ latest }: { latest: string }) {
  const view = useView();
  const releases = useReleases().data;
  const release = releases?.items.find((item) => item.previous && item.previous_revision?.id !== item.revision.id);
  const [newest, previous] = [release?.revision.id, release?.previous_revision?.id];
  const isDefault = !view.get("from") && !view.get("to") && previous !== undefined;
  const to = view.get("to") ?? (isDefault ? newest : latest);
  const revision = useApiQuery("revision", releases && { revision: to, rules: view.rules }, { keepPrevious: true });
  const from = (isDefault ? previous : view.get("from")) ?? revision.data?.base;
  const pair = from && !revision.isPlaceholderData ? { from, to } : undefined;
  const summary = useApiQuery("impact", pair && { ...pair, rules: view.rules }, { keepPrevious: true });
  const changes = useApiList("changes", pair && { ...pair, rules: view.rules }, { keepPrevious: true });
  return (
    <Panel
      title="Comparison"
      note={isDefault && "of the last released revisions"}
      actions={pair && <CsvLink endpoint="changes" params={{ ...pair, rules: view.rules }} />}
    >
      <div className="toolbar">
        <RevisionPicker label="From" value={summary.data?.from} onSelect={(id) => view.set({ from: id, to })} />
        <ArrowRight size={14} data-tone="gray" />
        <RevisionPicker label="To" value={revision.data} onSelect={(id) => view.set({ from, to: id })} />
      </div>
      <QueryResult query={revision}>
        {() =>
          from ? (
            <>
              <div className="padded stack summary">
                <QueryResult query={summary}>
                  {(statistics) => <ImpactStatistics statistics={statistics} />}
                </QueryResult>
                <div className="inline">
                  <Link className="button primary" href={view.getPageUrl("impact", pair)}>
                    Open the impact
                  </Link>
                  <Link className="button" href={view.getPageUrl("impact", { ...pair, mode: "cumulative" })}>
                    As a range
                  </Link>
                </div>
              </div>
              <h3 className="column-headers muted small">Changes, most severe first</h3>
              <PagedList list={changes} rowHeight={52} empty={<Notice icon={SearchCheck} title="No semantic change" />}>
                {(change) => (
                  <Link className="row" href={view.getPageUrl("impact", { ...pair, change: change.id })}>
                    <ChangeSummary change={change} />
                  </Link>
                )}
              </PagedList>
            </>
          ) : (
            <Notice icon={GitCompareArrows} title="Select a second revision">
              <p>No revision comes before this one.</p>
            </Notice>
          )
        }
      </QueryResult>
    </Panel>
  );
}
