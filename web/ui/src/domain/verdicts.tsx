import { Check, CircleHelp, Paperclip, TriangleAlert } from "lucide-react";
import type { Judgement, Share, VerdictCounts } from "../api/schema";
import { Badge, Meter } from "../design/controls";
import { formatNumber, computeFraction } from "../design/format";

export type Verdict = Judgement["verdict"];

export const verdictNames = ["breaking", "unknown", "compatible"] as const;
export const dimensions = ["callers", "readers", "history"] as const;

export const verdictStyles = {
  breaking: { tone: "red", icon: TriangleAlert },
  unknown: { tone: "amber", icon: CircleHelp },
  compatible: { tone: "green", icon: Check },
} as const;

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge {...verdictStyles[verdict]}>{verdict}</Badge>;
}

export function VerdictIcon({ verdict, label = verdict }: { verdict: Verdict; label?: string }) {
  const { icon: Icon, tone } = verdictStyles[verdict];
  return <Icon size={14} data-tone={tone} aria-label={label} />;
}

/** Shows the three verdicts compactly, each as its dimension's initial and an icon. */
export function VerdictIcons({ classification }: { classification: Judgement }) {
  return (
    <span className="verdict-icons">
      {dimensions.map((dimension) => {
        const label = `${dimension}: ${classification[dimension]}`;
        return (
          <span key={dimension} data-tone={verdictStyles[classification[dimension]].tone} title={label}>
            <span aria-hidden>{dimension.charAt(0).toUpperCase()}</span>
            <VerdictIcon verdict={classification[dimension]} label={label} />
          </span>
        );
      })}
    </span>
  );
}

export function VerdictCountBadges({ counts, showNames }: { counts: VerdictCounts; showNames?: boolean }) {
  return (
    <span className="inline">
      {verdictNames
        .filter((verdict) => counts[verdict] > 0)
        .map((verdict) => (
          <Badge key={verdict} {...verdictStyles[verdict]} title={`${counts[verdict]} ${verdict}`}>
            {formatNumber(counts[verdict])} {showNames && verdict}
          </Badge>
        ))}
    </span>
  );
}

export const inventoryLabels: Record<NonNullable<Share["inventory"]>, string> = {
  derived: "derived",
  suite: "from a suite",
  both: "derived and from suites",
};

/** Returns a suffix that names the scenario inventory, or "" if there is none. */
export const formatInventory = ({ inventory }: Share) => (inventory ? ` (${inventoryLabels[inventory]})` : "");

export function OwedMeter({ owed }: { owed: Share }) {
  return (
    <span
      className="inline number"
      title={owed.whole ?? `${formatNumber(owed.owed)} of ${formatNumber(owed.total)}${formatInventory(owed)}`}
    >
      <Meter fraction={computeFraction(owed.owed, owed.total)} tone={owed.whole ? "amber" : "accent"} />
      {owed.whole ? "all" : formatNumber(owed.owed)}
      {owed.inventory === "suite" && <Paperclip size={12} data-tone="gray" aria-label={inventoryLabels.suite} />}
    </span>
  );
}
