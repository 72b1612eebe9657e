import { Check, TriangleAlert } from "lucide-react";
import type { RepositoryStatus } from "../../api/schema";
import { Panel, ScrollArea } from "../../design/containers";
import { Badge } from "../../design/controls";
import { formatDateTime } from "../../design/format";

const timeFormat = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export function SyncBadge({ failed, lastSuccess }: { failed: boolean; lastSuccess: string | undefined }) {
  const title = lastSuccess && `Last success: ${formatDateTime(lastSuccess)}`;
  return (
    <Badge tone={failed ? "red" : "green"} icon={failed ? TriangleAlert : Check} title={title}>
      {failed ? "failed" : "synced"}
    </Badge>
  );
}

export function SyncPanel({ repositories }: { repositories: RepositoryStatus[] }) {
  return (
    <Panel title="Sync" note="The last run for each repository">
      <ScrollArea>
        <ul className="findings">
          {repositories
            .toSorted((a, b) => Number(b.failed) - Number(a.failed))
            .map(({ name, url, failed, error, last_success: lastSuccess, systems }) => (
              <li key={name}>
                <p title={url}>
                  <strong>{name}</strong>{" "}
                  <span className="muted small">
                    {lastSuccess ? `last success ${timeFormat.format(new Date(lastSuccess))}` : "no success yet"}
                  </span>
                </p>
                <SyncBadge failed={failed} lastSuccess={lastSuccess} />
                {[error, ...systems.map((system) => system.error && `${system.name ?? system.path}: ${system.error}`)]
                  .filter(Boolean)
                  .map((message, index) => (
                    <p key={index} className="muted small">
                      {message}
                    </p>
                  ))}
              </li>
            ))}
        </ul>
      </ScrollArea>
    </Panel>
  );
}
