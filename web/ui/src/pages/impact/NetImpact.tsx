import { Info } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useApiQuery, useApiList } from "../../api/hooks";
import type { ImpactSummary, OwedItem } from "../../api/schema";
import { Badge } from "../../design/controls";
import { capitalize, formatCount, formatNumber } from "../../design/format";
import { CsvLink } from "../../export/CsvLink";
import { defaultRuleSet, ruleSets, useView } from "../../shell/view";
import { isConstruct } from "../../domain/kinds";
import { StatusBadge } from "../../domain/nodes";
import { inventoryLabels } from "../../domain/verdicts";
import { DependentImpact } from "./DependentImpact";
import { DependentSummary } from "./DependentSummary";
import { Explanation } from "./Explanation";
import { ListFooter } from "./ListFooter";
import { OwedList } from "./OwedList";
import {
  type ImpactParams,
  labelDescriptions,
  noSelection,
  readSelectedList,
  isUnowedLabel,
  suggestItem,
  suggestList,
} from "./selection";

/** Shows the impact of a comparison or what-if: the owed list, the graph and a path. children are banners above the graph. */
export function NetImpact({ cause, children }: { cause: ImpactParams; children?: ReactNode }) {
  const dependent = useView().get("dependent");
  const summary = useApiQuery("impact", cause, { keepPrevious: true }).data;
  const banners = (
    <>
      {children}
      {summary && <DependentSummary summary={summary} />}
    </>
  );
  return dependent ? (
    <DependentImpact cause={cause} system={dependent} summary={summary}>
      {banners}
    </DependentImpact>
  ) : (
    <OwnImpact cause={cause} summary={summary}>
      {banners}
    </OwnImpact>
  );
}

/** Shows the part of an impact that is in the queried system. */
function OwnImpact(props: { cause: ImpactParams; summary: ImpactSummary | undefined; children: ReactNode }) {
  const { cause, summary, children } = props;
  const view = useView();
  const list = readSelectedList(view) ?? suggestList(summary);
  const params = { ...cause, list, q: view.get("q") };
  const owed = useApiList("impact/owed", params, { keepPrevious: true });
  const suggested = owed.data && !owed.isPlaceholderData ? suggestItem(owed.data.items)?.node.id : undefined;
  const item = view.get("item") ?? suggested;
  return (
    <>
      <div className="sidebar">
        <OwedList
          name={list}
          counts={summary}
          list={owed}
          selected={item}
          note={list === "scenarios" && summary && inventoryLabels[summary.inventory]}
          footer={
            summary && (
              <>
                <ListFooter list={list} summary={summary} />
                {list === "scenarios" && <EssSelection summary={summary} />}
              </>
            )
          }
          csv={<CsvLink endpoint="impact/owed" params={params} />}
          getUrlState={({ node }) => ({ item: node.id })}
        >
          {(owedItem) => <ItemStatus {...owedItem} />}
        </OwedList>
      </div>
      <Explanation cause={cause} item={item} pending={!item && !owed.error && (!owed.data || owed.isPlaceholderData)}>
        {children}
      </Explanation>
    </>
  );
}

/** Compares the count of precise selection with that of ESS's newest rule set, and links to the latter's list. */
function EssSelection({ summary }: { summary: ImpactSummary }) {
  const view = useView();
  if ((view.rules ?? defaultRuleSet) !== "strict") return null;
  const text = `ESS's rules would select ${formatNumber(summary.ess_scenarios)}`;
  return (
    <p className="banner small ess-selection" data-tone="gray">
      <span>
        {formatNumber(summary.scenarios.owed)} selected. {/* ESS's rules may have no change with the selected id. */}
        {view.get("change") ? (
          text
        ) : (
          <Link className="link" href={view.getUrl({ ...noSelection, rules: ruleSets.at(-1), list: "scenarios" })}>
            {text}
          </Link>
        )}
      </span>
    </p>
  );
}

/** Shows an item's label, change status or distance, at the end of its row. */
function ItemStatus({ node, mark, label, finding, distance }: OwedItem) {
  if (isUnowedLabel(label)) return <Badge tone="green">{label}</Badge>;
  if (mark) return <StatusBadge mark={mark} />;
  // The distance of a scenario or artifact is that of the construct through which it is owed.
  if (!label) return formatCount(distance + (isConstruct(node.kind) ? 0 : 1), "hop");
  const description = finding ? capitalize(finding) : labelDescriptions[label];
  return (
    <span className="inline" title={description}>
      <Info size={13} aria-label={description} />
    </span>
  );
}
