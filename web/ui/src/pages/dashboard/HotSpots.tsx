import { Flame } from "lucide-react";
import { Link } from "wouter";
import { useApiList, type RevisionRange } from "../../api/hooks";
import { Meter, Select } from "../../design/controls";
import { formatCount, computeFraction } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { Notice, Panel } from "../../design/containers";
import { CsvLink } from "../../export/CsvLink";
import { CypherButton } from "../../export/CypherButton";
import { useView } from "../../shell/view";
import { NodeName } from "../../domain/nodes";

const rankings = [
  { value: "changes", label: "Changed most", unit: "change" },
  { value: "reach", label: "Reaching furthest", unit: "construct" },
  { value: "breaking", label: "Breaking most", unit: "break" },
  { value: "scenarios", label: "Scenarios owed most", unit: "time" },
  { value: "artifacts", label: "Artifacts owed most", unit: "time" },
] as const;

export function HotSpots({ range }: { range: RevisionRange }) {
  const view = useView();
  const { value: by, unit } = rankings.find(({ value }) => value === view.get("hot")) ?? rankings[0];
  const hotSpots = useApiList("hotspots", { ...range, by });
  const maxScore = hotSpots.data?.items[0]?.score ?? 0;
  return (
    <Panel
      title="Hot spots"
      actions={
        <>
          <CypherButton params={{ ...range, view: "hotspots", by }} />
          <Select label="Ranking" options={rankings} value={by} onChange={(hot) => view.set({ hot })} />
          <CsvLink endpoint="hotspots" params={{ ...range, by }} />
        </>
      }
    >
      <PagedList
        list={hotSpots}
        rowHeight={32.5}
        empty={<Notice icon={Flame} title="Nothing to rank in these revisions" />}
      >
        {({ node, score }) => (
          <Link className="row" href={view.getPageUrl("node", { id: node.id, revision: range.to })}>
            <NodeName node={node} />
            <span className="align-end muted small number">{formatCount(score, unit)}</span>
            <Meter fraction={computeFraction(score, maxScore)} />
          </Link>
        )}
      </PagedList>
    </Panel>
  );
}
