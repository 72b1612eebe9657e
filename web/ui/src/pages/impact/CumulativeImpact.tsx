import { Link } from "wouter";
import { useApiQuery, useApiList, type RevisionRange } from "../../api/hooks";
import { formatCount } from "../../design/format";
import { CsvLink } from "../../export/CsvLink";
import { useView } from "../../shell/view";
import { Byline, getRevisionTitle } from "../../domain/changes";
import { inventoryLabels } from "../../domain/verdicts";
import { CaveatBanner } from "./CaveatBanner";
import { ChangePanel, readVerdictFilter } from "./ChangeList";
import { Explanation } from "./Explanation";
import { NetImpact } from "./NetImpact";
import { OwedList } from "./OwedList";
import { type ImpactParams, readSelectedList, noSelection, suggestList } from "./selection";

/** Shows the cumulative impact of a range. Selecting a change narrows it to that change, in the revision that made it. */
export function CumulativeImpact({ range }: { range: RevisionRange }) {
  const view = useView();
  const logParams = { ...range, verdict: readVerdictFilter(view) };
  const log = useApiList("changelog", logParams);
  const cause = { from: view.get("base"), to: view.get("step"), change: view.get("change"), rules: view.rules };
  return (
    <div className="impact">
      <ChangePanel
        list={log}
        getChange={(logged) => logged}
        csv={<CsvLink endpoint="changelog" params={logParams} />}
      />
      {cause.change && cause.to ? (
        <NetImpact cause={cause}>
          <StepBanner cause={cause} />
        </NetImpact>
      ) : (
        <RangeImpact range={range} />
      )}
    </div>
  );
}

/** Lists what any revision of range owed, and explains an item in the last revision that owed it. */
function RangeImpact({ range }: { range: RevisionRange }) {
  const view = useView();
  const statistics = useApiQuery("range", range).data?.cumulative;
  const list = readSelectedList(view) ?? suggestList(statistics);
  const params = { ...range, list, q: view.get("q") };
  const owed = useApiList("range/owed", params, { keepPrevious: true });
  const requested = view.get("item");
  const isStepKnown = Boolean(requested && view.get("step"));
  const first = owed.isPlaceholderData ? undefined : owed.data?.items[0];
  // Finds the step of an item that the URL names without one or, beside an empty list, a step that reached anything.
  const needsLookup = !isStepKnown && (requested || owed.data?.total === 0);
  const lookup = useApiList("range/owed", needsLookup ? { ...range, q: requested, limit: 1000 } : undefined).data;
  const explained = needsLookup ? lookup?.items.find(({ node }) => !requested || node.id === requested) : first;
  const item = requested ?? first?.node.id;
  const step = isStepKnown
    ? { from: view.get("base"), to: view.get("step") }
    : explained && { from: explained.base, to: explained.last.id };
  const cause = step ? { ...step, rules: view.rules } : lookup && range;
  return (
    <>
      <div className="sidebar">
        <OwedList
          name={list}
          counts={statistics}
          list={owed}
          selected={item}
          note={
            list === "scenarios" && statistics?.scenarios.inventory && inventoryLabels[statistics.scenarios.inventory]
          }
          csv={<CsvLink endpoint="range/owed" params={params} />}
          getUrlState={({ node, last, base }) => ({ ...noSelection, item: node.id, step: last.id, base })}
        >
          {({ times }) => formatCount(times, "time")}
        </OwedList>
      </div>
      {cause && (
        <Explanation cause={cause} item={item} pending={false}>
          {step && <StepBanner cause={cause} item={item} />}
        </Explanation>
      )}
    </>
  );
}

/** Names the one revision of a range that cause compares. */
function StepBanner({ cause: { from, to, change, rules }, item }: { cause: ImpactParams; item?: string }) {
  const view = useView();
  const revision = useApiQuery("revision", { revision: to, rules }, { keepPrevious: true }).data;
  return (
    revision && (
      <>
        <p className="banner" data-tone="gray">
          <span className="aside">Shown for one revision:</span>
          <Link className="link truncate" href={view.getPageUrl("impact", { from, to, change, item })}>
            <strong>{getRevisionTitle(revision)}</strong>
          </Link>
          <Byline revision={revision} />
        </p>
        <CaveatBanner text={revision.caveat && `This revision ${revision.caveat}.`} />
      </>
    )
  );
}
