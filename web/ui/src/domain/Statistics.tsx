import type { ReactNode } from "react";
import type { ImpactSummary, Share, StepFigures } from "../api/schema";
import { Meter } from "../design/controls";
import { formatNumber, computeFraction } from "../design/format";
import { defaultRuleSet, useView } from "../shell/view";
import { VerdictCountBadges } from "./verdicts";

export function Statistic({ label, value, children }: { label: string; value: number; children?: ReactNode }) {
  return (
    <div className="statistic">
      <dt className="muted small">{label}</dt>
      <dd className="inline number">
        <strong>{formatNumber(value)}</strong>
        {children}
      </dd>
    </div>
  );
}

function OwedStatistic({ label, owed }: { label: string; owed: Share }) {
  return (
    <Statistic label={label} value={owed.owed}>
      <span className="muted">of {formatNumber(owed.total)}</span>
      <Meter fraction={computeFraction(owed.owed, owed.total)} tone={owed.whole ? "amber" : "accent"} />
    </Statistic>
  );
}

/** Shows the counts of an impact result. A what-if has no change count, and a cumulative result no count of ESS. */
export function ImpactStatistics({
  statistics,
  whatIf,
}: {
  statistics: StepFigures | ImpactSummary;
  whatIf?: boolean;
}) {
  const { rules = defaultRuleSet } = useView();
  return (
    <dl className="statistics">
      {!whatIf && (
        <Statistic label="Changes" value={statistics.changes.total}>
          <VerdictCountBadges counts={statistics.changes} />
        </Statistic>
      )}
      <Statistic label="Constructs reached" value={statistics.reached} />
      <OwedStatistic label="Scenarios owed" owed={statistics.scenarios} />
      {rules === "strict" && "ess_scenarios" in statistics && (
        <Statistic label="ESS would select" value={statistics.ess_scenarios} />
      )}
      <OwedStatistic label="Artifacts owed" owed={statistics.artifacts} />
    </dl>
  );
}
