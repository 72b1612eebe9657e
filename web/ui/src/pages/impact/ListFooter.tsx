import { TriangleAlert } from "lucide-react";
import type { ImpactSummary, RefusedScenario } from "../../api/schema";
import { capitalize, formatCount, formatNumber } from "../../design/format";
import { InlineMarkdown } from "../../domain/nodes";
import type { ListName } from "./selection";

/** Qualifies a list's owed count: new and refused scenarios, a suite without steps, or unchecked generator kinds. */
export function ListFooter({ list, summary }: { list: ListName; summary: ImpactSummary }) {
  const { new_scenarios: newCount, refused_scenarios: refused = [], absent_kinds: absentKinds = [] } = summary;
  return (
    <>
      {list === "scenarios" && newCount > 0 && (
        <p className="banner small" data-tone="gray">
          Also {formatNumber(newCount)} new or revised, not counted as owed
        </p>
      )}
      {list === "scenarios" && summary.steps_note && (
        <p className="banner small" data-tone="amber">
          <TriangleAlert size={14} />
          <span>
            <InlineMarkdown text={capitalize(summary.steps_note)} />
          </span>
        </p>
      )}
      {list === "scenarios" && refused.length > 0 && <RefusedScenarios scenarios={refused} />}
      {list === "artifacts" && absentKinds.length > 0 && (
        <p className="banner small" data-tone="amber">
          <TriangleAlert size={14} />
          <span>Not checked, because the generated tree has no file of these kinds: {absentKinds.join(", ")}</span>
        </p>
      )}
    </>
  );
}

function RefusedScenarios({ scenarios }: { scenarios: RefusedScenario[] }) {
  return (
    <details className="refused-scenarios small" data-tone="amber">
      <summary>The suite lacks {formatCount(scenarios.length, "scenario")} that synthesis refused</summary>
      <ul>
        {scenarios.map(({ scenario, subject, code, covered_by }, index) => (
          <li key={index}>
            {scenario ?? subject} <code>{code}</code>
            {covered_by && `, covered by ${covered_by}`}
          </li>
        ))}
      </ul>
    </details>
  );
}
