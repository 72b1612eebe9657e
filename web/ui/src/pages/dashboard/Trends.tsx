import { ChartNoAxesColumn } from "lucide-react";
import type { ReactNode } from "react";
import type { Share, TrendPoint } from "../../api/schema";
import { type Bar, BarChart, ChartLegend } from "../../charts/BarChart";
import { capitalize, formatNumber, formatCount, formatDate, formatPercent, computeFraction } from "../../design/format";
import { type QueryState, QueryResult, Notice, Panel } from "../../design/containers";
import { useView, type View } from "../../shell/view";
import { Byline, getRevisionTitle } from "../../domain/changes";
import { formatInventory, verdictNames, verdictStyles, VerdictCountBadges } from "../../domain/verdicts";

const maxBars = 100;
const verdictSeries = verdictNames.map((label) => ({ label, tone: verdictStyles[label].tone }));
const owedSeries = [
  { label: "by a path", tone: "accent" },
  { label: "by a shared set", tone: "accent", pale: true },
  { label: "whole result", tone: "amber" },
] as const;

const sumBy = (points: TrendPoint[], getValue: (point: TrendPoint) => number) =>
  points.reduce((sum, point) => sum + getValue(point), 0);

/** Builds one bar per revision. Above maxBars revisions, each bar aggregates a bucket and links to its range. */
function buildBars(
  view: View,
  points: TrendPoint[],
  measure: (bucket: TrendPoint[]) => Pick<Bar, "values" | "detail">,
): Bar[] {
  const bucketSize = Math.ceil(points.length / maxBars);
  return points.flatMap(({ revision: first }, index) => {
    if (index % bucketSize !== 0) return [];
    const bucket = points.slice(index, index + bucketSize);
    const last = bucket.at(-1)?.revision ?? first;
    const { values, detail } = measure(bucket);
    const from = (points[index - 1]?.revision ?? first).id;
    const single = bucket.length === 1;
    return {
      href: view.getPageUrl("impact", single ? { to: last.id } : { from, to: last.id, mode: "cumulative" }),
      title: single ? getRevisionTitle(last) : `${formatCount(bucket.length, "revision")} to ${last.name}`,
      tickLabel: formatDate(first.time),
      values,
      detail: (
        <>
          {single && <Byline revision={last} />}
          {detail}
        </>
      ),
    };
  });
}

/** Returns a bar's values and tooltip: the bucket's change count for each verdict. */
function summarizeChanges(bucket: TrendPoint[]) {
  const [breaking = 0, unknown = 0, compatible = 0] = verdictNames.map((name) =>
    sumBy(bucket, (point) => point.changes[name]),
  );
  const counts = { breaking, unknown, compatible, total: breaking + unknown + compatible };
  return { values: [breaking, unknown, compatible], detail: <VerdictCountBadges counts={counts} showNames /> };
}

/** Returns a bar's values and tooltip: the bucket's mean owed fraction for each of owedSeries. */
function summarizeOwed(bucket: TrendPoint[], category: "scenarios" | "artifacts") {
  const single = bucket.length === 1 && bucket[0];
  const computeMean = (getValue: (owed: Share) => number) =>
    sumBy(bucket, (point) => computeFraction(getValue(point[category]), point[category].total)) / bucket.length;
  return {
    values: [
      computeMean((owed) => (owed.whole ? 0 : owed.direct)),
      computeMean((owed) => (owed.whole ? 0 : owed.owed - owed.direct)),
      computeMean((owed) => (owed.whole ? owed.owed : 0)),
    ],
    detail: `${formatPercent(computeMean((owed) => owed.owed))} of ${category} owed${single ? formatInventory(single[category]) : " on average"}`,
  };
}

export function Trends({ trends }: { trends: QueryState<{ items: TrendPoint[] }> }) {
  const view = useView();
  const renderCharts = (charts: (points: TrendPoint[]) => ReactNode) => (
    <div className="charts">
      <QueryResult query={trends}>
        {({ items }) =>
          items.some((point) => point.changes.total > 0) ? (
            charts(items)
          ) : (
            <Notice icon={ChartNoAxesColumn} title="No changes yet">
              <p>Trends appear once a second revision that differs is stored.</p>
            </Notice>
          )
        }
      </QueryResult>
    </div>
  );
  return (
    <>
      <Panel title="Changes by verdict" actions={<ChartLegend series={verdictSeries} />}>
        {renderCharts((points) => (
          <BarChart
            label="Changes by verdict"
            series={verdictSeries}
            bars={buildBars(view, points, summarizeChanges)}
            format={formatNumber}
            axis
          />
        ))}
      </Panel>
      <Panel title="Work owed" actions={<ChartLegend series={owedSeries} />}>
        {renderCharts((points) =>
          (["scenarios", "artifacts"] as const).map((category) => (
            <div key={category} className="stack grow">
              <h3 className="muted small">{capitalize(category)}</h3>
              <BarChart
                label={`Percentage of ${category} owed`}
                series={owedSeries}
                bars={buildBars(view, points, (bucket) => summarizeOwed(bucket, category))}
                axisMaximums={[0.05, 0.1, 0.25, 0.5, 1]}
                format={formatPercent}
                axis={category === "artifacts"}
              />
            </div>
          )),
        )}
      </Panel>
    </>
  );
}
