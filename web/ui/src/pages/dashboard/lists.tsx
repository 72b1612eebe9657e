import { ScrollText, SearchCheck } from "lucide-react";
import { Link } from "wouter";
import { useApiList, type RevisionRange } from "../../api/hooks";
import { formatNumber } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { Notice, Panel } from "../../design/containers";
import { CsvLink } from "../../export/CsvLink";
import { useView } from "../../shell/view";
import { ChangeSummary } from "../../domain/changes";
import { ReleaseList } from "../releases/ReleaseList";

export function RecentBreakingChanges({ range }: { range: RevisionRange }) {
  const view = useView();
  const params = { ...range, verdict: ["breaking" as const] };
  const changes = useApiList("changelog", params, { keepPrevious: true });
  return (
    <Panel
      title="Recent breaking changes"
      note={changes.data && formatNumber(changes.data.total)}
      actions={<CsvLink endpoint="changelog" params={params} />}
    >
      <PagedList
        list={changes}
        rowHeight={52}
        empty={<Notice icon={SearchCheck} title="No change in these revisions is classified as breaking" />}
      >
        {({ change, revision }) => (
          <Link className="row" href={view.getPageUrl("impact", { to: revision.id, change: change.id })}>
            <ChangeSummary change={change} revision={revision} />
          </Link>
        )}
      </PagedList>
    </Panel>
  );
}

export function Releases() {
  const view = useView();
  return (
    <ReleaseList
      renderPair={({ name, revision, previous, previous_revision }, label) => (
        <>
          <Link className="row grow" href={view.getPageUrl("impact", { from: previous_revision?.id, to: revision.id })}>
            {label}
          </Link>
          <Link
            className="button subtle icon"
            title="Release notes"
            aria-label={`Release notes of ${name}`}
            href={view.getPageUrl("release-notes", { from: previous, to: name })}
          >
            <ScrollText size={14} />
          </Link>
        </>
      )}
    />
  );
}
