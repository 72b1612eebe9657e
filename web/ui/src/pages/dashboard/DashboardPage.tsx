import { useApiQuery, type RevisionRange } from "../../api/hooks";
import type { System, TrendPoint } from "../../api/schema";
import { Sparkline } from "../../charts/Sparkline";
import { SegmentedControl } from "../../design/controls";
import { capitalize, formatCount } from "../../design/format";
import { BranchSelect } from "../../pickers/BranchSelect";
import { useView } from "../../shell/view";
import { Byline, getRevisionTitle } from "../../domain/changes";
import { Statistic } from "../../domain/Statistics";
import { TipWarning, useTipWithoutModel } from "../../domain/TipWarning";
import { VerdictCountBadges } from "../../domain/verdicts";
import { Link } from "wouter";
import { NoGraphNotice } from "../NoGraphNotice";
import { CouplingPanel } from "./CouplingPanel";
import { HotSpots } from "./HotSpots";
import { RecentBreakingChanges, Releases } from "./lists";
import { Trends } from "./Trends";

const rangeOptions = [
  { value: "25", label: "Last 25" },
  { value: "100", label: "Last 100" },
  { value: "0", label: "All" },
] as const;

export function DashboardPage({ system }: { system: System }) {
  return system.latest ? <Dashboard system={system} /> : <NoGraphNotice />;
}

function Dashboard({ system }: { system: System }) {
  const view = useView();
  const last = rangeOptions.find((option) => option.value === view.get("last"))?.value ?? "100";
  const range: RevisionRange = { to: view.get("branch"), last: Number(last), rules: view.rules };
  const trends = useApiQuery("trends", range, { keepPrevious: true });
  return (
    <div className="page dashboard">
      <div className="inline">
        <h1>{system.name}</h1>
        <span className="muted grow subtitle">
          {formatCount(system.revisions, "revision")} in {system.store === "neo4j" ? "Neo4j" : "SQLite"}
        </span>
        <BranchSelect emptyLabel="Default branch" />
        <SegmentedControl
          label="Revisions shown"
          options={rangeOptions}
          value={last}
          onChange={(option) => view.set({ last: option })}
        />
      </div>
      <TipWarning branch={range.to} />
      <SummaryCards system={system} points={trends.data?.items ?? []} />
      <div className="columns">
        <Trends trends={trends} />
        <RecentBreakingChanges range={range} />
        <HotSpots range={range} />
      </div>
      <div className="columns wide-left">
        <CouplingPanel range={range} />
        <Releases />
      </div>
    </div>
  );
}

function SummaryCards({ system, points }: { system: System; points: TrendPoint[] }) {
  const view = useView();
  const title = useTipWithoutModel(view.get("branch")) ? "Last revision with a model" : "Latest revision";
  const newest = points.at(-1);
  const latest = newest?.revision ?? system.latest;
  return (
    <div className="tiles">
      {latest && (
        <Link className="card stack" href={view.getPageUrl("impact", { to: latest.id })}>
          <span className="inline muted small">
            {title} <span className="grow" /> <Byline revision={latest} />
          </span>
          <span className="inline latest">
            <strong className="truncate grow">{getRevisionTitle(latest)}</strong>
            {newest && <VerdictCountBadges counts={newest.changes} />}
          </span>
        </Link>
      )}
      {(["constructs", "scenarios", "artifacts"] as const).map((category) => (
        <dl key={category} className="card">
          <Statistic label={capitalize(category)} value={(newest ?? system).size[category]}>
            {points.length > 1 && <Sparkline values={points.map((point) => point.size[category])} />}
          </Statistic>
        </dl>
      ))}
    </div>
  );
}
