import { Link } from "wouter";
import type { OrganizationParams } from "../../api/organization";
import type { MappedSystem, PendingCount, RepositoryStatus } from "../../api/schema";
import { Panel, ScrollArea } from "../../design/containers";
import { Badge } from "../../design/controls";
import { formatDate, formatNumber } from "../../design/format";
import { getRevisionTitle } from "../../domain/changes";
import { useView } from "../../shell/view";
import { OrganizationCsvLink } from "../../export/OrganizationCsvLink";
import { SyncBadge } from "./SyncPanel";

interface Props {
  systems: MappedSystem[];
  pending: PendingCount[] | undefined;
  repositories: RepositoryStatus[] | undefined;
  filter: OrganizationParams<"map">;
}

export function SystemTable({ systems, pending = [], repositories = [], filter }: Props) {
  const view = useView();
  const pendingBySystem = Map.groupBy(pending, ({ system }) => system);
  const syncBySystem = new Map(
    repositories.flatMap((repository) =>
      repository.systems.map(({ name, error, last_success: lastSuccess }) => [
        name,
        { failed: Boolean(repository.error || error), lastSuccess },
      ]),
    ),
  );
  return (
    <Panel title="Systems" actions={<OrganizationCsvLink endpoint="map" params={filter} />}>
      <ScrollArea>
        <table className="table systems">
          <thead>
            <tr>
              <th>System</th>
              <th>Owners</th>
              <th className="latest">Latest revision</th>
              <th>Depends on</th>
              <th>Pending</th>
              {syncBySystem.size > 0 && <th className="sync">Sync</th>}
            </tr>
          </thead>
          <tbody>
            {systems.map(({ system, owners, latest, links }) => {
              const sync = syncBySystem.get(system);
              return (
                <tr key={system}>
                  <td className="truncate" title={system}>
                    <Link className="link name" href={view.getSystemUrl(system)}>
                      {system}
                    </Link>
                  </td>
                  <NamesCell names={owners} />
                  <td>
                    {latest ? (
                      <Link className="link inline" href={view.getSystemUrl(system, "impact", { to: latest.id })}>
                        <span className="truncate grow">{getRevisionTitle(latest)}</span>
                        <span className="muted small number">{formatDate(latest.time)}</span>
                      </Link>
                    ) : (
                      <Badge tone="red">none compiles</Badge>
                    )}
                  </td>
                  <NamesCell names={[...new Set(links.map((link) => link.system))]} />
                  <td>
                    {pendingBySystem.get(system)?.map((count) => (
                      <PendingLink key={count.implementation} count={count} />
                    ))}
                  </td>
                  {syncBySystem.size > 0 && <td>{sync && <SyncBadge {...sync} />}</td>}
                </tr>
              );
            })}
          </tbody>
        </table>
      </ScrollArea>
    </Panel>
  );
}

function NamesCell({ names }: { names: string[] }) {
  return (
    <td className="truncate muted" title={names.join(", ")}>
      {names.join(", ") || "–"}
    </td>
  );
}

function PendingLink({ count }: { count: PendingCount }) {
  const view = useView();
  const { system, implementation, pending, never_run: neverRun, not_passed: notPassed, changed } = count;
  return (
    <Link
      className="link inline"
      title={`${neverRun} never run, ${notPassed} not passed, ${changed} changed`}
      href={view.getSystemUrl(system, "pending", { implementation })}
    >
      <strong className="number">{formatNumber(pending)}</strong>
      <span className="truncate muted small">{implementation || "no runs"}</span>
    </Link>
  );
}
