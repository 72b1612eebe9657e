import { TriangleAlert } from "lucide-react";
import { maxLimit, useOrganizationQuery, useRepositories } from "../../api/organization";
import type { PageMappedSystem } from "../../api/schema";
import { QueryResult } from "../../design/containers";
import { Select } from "../../design/controls";
import { formatCount } from "../../design/format";
import { Statistic } from "../../domain/Statistics";
import { useView } from "../../shell/view";
import { BreakingChanges } from "./BreakingChanges";
import { LinkProblems } from "./LinkProblems";
import { arrangeSystems } from "./mapLayout";
import { MapPanel } from "./MapPanel";
import { SyncPanel } from "./SyncPanel";
import { buildSystemGraph, isBroken } from "./systemMap";
import { SystemTable } from "./SystemTable";

const recentChangeCount = 50;

export function HomePage() {
  // The map is filtered here, because it also shows the neighbors of an owner's systems.
  const map = useOrganizationQuery("map", { limit: maxLimit });
  return <QueryResult query={map}>{(page) => <Organization map={page} />}</QueryResult>;
}

function Organization({ map }: { map: PageMappedSystem }) {
  const view = useView();
  const owner = view.get("owner");
  const filter = { owner: owner ? [owner] : undefined };
  const changeParams = { ...filter, verdict: ["breaking" as const], rules: view.rules };
  const changes = useOrganizationQuery("changelog", { ...changeParams, limit: recentChangeCount });
  const mirrors = useOrganizationQuery("mirrors", { ...filter, limit: maxLimit });
  const pending = useOrganizationQuery("pending", { ...filter, limit: maxLimit });
  const repositories = useRepositories();

  const systems = map.items.filter(({ owners }) => !owner || owners.includes(owner));
  const grid = arrangeSystems(buildSystemGraph(map.items, systems, map.unreadable ?? []));
  const isSelected = (name?: string) => systems.some(({ system }) => system === name);
  const owners = [...new Set([...map.items.flatMap((system) => system.owners), ...(filter.owner ?? [])])].toSorted();
  const brokenLinks = map.items.flatMap(({ system, links }) =>
    links
      .filter((link) => isBroken(link) && (!owner || link.owners.includes(owner) || isSelected(link.system)))
      .map((link) => ({ system, link })),
  );
  const drift = mirrors.data?.items.filter(({ status }) => status === "drifted");
  // A repository that has never been read has no systems, so it may be any owner's.
  const selectedRepositories = repositories.data?.items.filter(
    (repository) =>
      !owner || repository.systems.length === 0 || repository.systems.some(({ name }) => isSelected(name)),
  );
  const warnings = new Set([
    ...[map, changes.data, mirrors.data, pending.data]
      .flatMap((page) => page?.unreadable ?? [])
      .map(({ system, reason }) => `${system} is missing from some results: ${reason}`),
    ...systems
      .filter((system) => system.invalid_project_file)
      .map(({ system }) => `${system} has an invalid ripple.yaml, so its last valid one is used.`),
    ...(pending.error ? [`The pending counts could not be loaded: ${pending.error.message}`] : []),
    ...(repositories.error ? [`The sync state could not be loaded: ${repositories.error.message}`] : []),
  ]);
  const statistics = {
    "Pending scenarios": pending.data?.items.reduce((sum, count) => sum + count.pending, 0),
    "Drifted mirrors":
      drift &&
      new Set(drift.map(({ copy, original }) => [copy.system, copy.type, original.system, original.type].join())).size,
    "Missing references": brokenLinks.length,
    ...(selectedRepositories?.length && { "Failed syncs": selectedRepositories.filter(({ failed }) => failed).length }),
  };
  const isMapWide = grid.isCompact || grid.columns.length > 2;
  return (
    <div className="page home">
      <div className="inline">
        <h1>{owner ? `Systems of ${owner}` : "All systems"}</h1>
        <span className="muted grow subtitle">{formatCount(systems.length, "system")}</span>
        {owners.length > 0 && (
          <Select
            label="Owner"
            value={owner ?? ""}
            options={[{ value: "", label: "All owners" }, ...owners.map((value) => ({ value, label: value }))]}
            onChange={(value) => view.set({ owner: value })}
          />
        )}
      </div>
      {warnings.size > 0 && (
        <ul className="card warnings" data-tone="amber" aria-label="Warnings">
          {[...warnings].map((warning) => (
            <li key={warning} className="inline">
              <TriangleAlert size={14} data-tone="amber" />
              {warning}
            </li>
          ))}
        </ul>
      )}
      <div className="totals">
        {Object.entries(statistics).map(([label, value]) => (
          <dl key={label} className="card">
            {value !== undefined && <Statistic label={label} value={value} />}
          </dl>
        ))}
      </div>
      {isMapWide && <MapPanel grid={grid} />}
      <div className="split">
        {!isMapWide && <MapPanel grid={grid} />}
        <BreakingChanges changes={changes} params={changeParams} />
        {isMapWide && <LinkProblems mirrors={mirrors} brokenLinks={brokenLinks} filter={filter} />}
      </div>
      <SystemTable
        systems={systems}
        pending={pending.data?.items}
        repositories={selectedRepositories}
        filter={filter}
      />
      <div className="split">
        {!isMapWide && <LinkProblems mirrors={mirrors} brokenLinks={brokenLinks} filter={filter} />}
        {!!selectedRepositories?.length && <SyncPanel repositories={selectedRepositories} />}
      </div>
    </div>
  );
}
