import { SearchCheck } from "lucide-react";
import { Link } from "wouter";
import type { OrganizationParams } from "../../api/organization";
import type { PageSystemChange } from "../../api/schema";
import { Notice, Panel, QueryResult, type QueryState } from "../../design/containers";
import { formatNumber } from "../../design/format";
import { VirtualList } from "../../design/VirtualList";
import { ChangeSummary } from "../../domain/changes";
import { useView } from "../../shell/view";
import { OrganizationCsvLink } from "../../export/OrganizationCsvLink";

interface Props {
  changes: QueryState<PageSystemChange>;
  params: OrganizationParams<"changelog">;
}

export function BreakingChanges({ changes, params }: Props) {
  const view = useView();
  const page = changes.data;
  return (
    <Panel
      title="Recent breaking changes"
      note={page && `${page.next ? `${page.items.length} of ` : ""}${formatNumber(page.total)}`}
      actions={<OrganizationCsvLink endpoint="changelog" params={params} />}
    >
      <QueryResult query={changes}>
        {({ items }) =>
          items.length === 0 ? (
            <Notice icon={SearchCheck} title="No change is classified as breaking" />
          ) : (
            <VirtualList items={items} rowHeight={52}>
              {({ system, change, revision }) => (
                <Link
                  className="row"
                  href={view.getSystemUrl(system, "impact", { to: revision.id, change: change.id })}
                >
                  <span className="system-name truncate muted small" title={system}>
                    {system}
                  </span>
                  <ChangeSummary change={change} revision={revision} />
                </Link>
              )}
            </VirtualList>
          )
        }
      </QueryResult>
    </Panel>
  );
}
