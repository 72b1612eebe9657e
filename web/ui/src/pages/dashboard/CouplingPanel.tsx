import { Unlink } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery, type RevisionRange } from "../../api/hooks";
import type { Coupling, Node } from "../../api/schema";
import { SegmentedControl } from "../../design/controls";
import { formatCount } from "../../design/format";
import { QueryResult, Notice, Panel } from "../../design/containers";
import { CsvLink } from "../../export/CsvLink";
import { useView } from "../../shell/view";

const groupings = [
  { value: "component", label: "Components" },
  { value: "domain", label: "Domains" },
] as const;
const maxGroups = 8;

export function CouplingPanel({ range }: { range: RevisionRange }) {
  const view = useView();
  const by = view.getOneOf("by", ["domain"]) ?? "component";
  const coupling = useApiQuery("coupling", { ...range, by, limit: 400 }, { keepPrevious: true });
  return (
    <Panel
      title="Coupling"
      note="Revisions in which a row's changes reached a column"
      actions={
        <>
          <SegmentedControl
            label="Group by"
            options={groupings}
            value={by}
            onChange={(group) => view.set({ by: group })}
          />
          <CsvLink endpoint="coupling" params={{ ...range, by }} />
        </>
      }
    >
      <QueryResult query={coupling}>
        {({ items, next }) =>
          items.length === 0 ? (
            <Notice icon={Unlink} title={`No change in these revisions reached another ${by}`} />
          ) : (
            <CouplingMatrix pairs={items} truncated={next !== undefined} range={range} />
          )
        }
      </QueryResult>
    </Panel>
  );
}

/** Returns the source or target groups of the strongest pairs, sorted by name. */
function selectTopGroups(pairs: Coupling[], end: "source" | "target") {
  const groups = [...new Map(pairs.map((pair) => [pair[end].id, pair[end]])).values()];
  return groups.slice(0, maxGroups).toSorted((a, b) => a.name.localeCompare(b.name));
}

/** Renders pairs, which are sorted strongest first. truncated is true if weaker pairs were omitted. */
function CouplingMatrix({ pairs, truncated, range }: { pairs: Coupling[]; truncated: boolean; range: RevisionRange }) {
  const view = useView();
  const columns = selectTopGroups(pairs, "target");
  const inColumns = pairs.filter((pair) => columns.some(({ id }) => id === pair.target.id));
  const rows = selectTopGroups(inColumns, "source");
  const partial =
    truncated || inColumns.filter((pair) => rows.some(({ id }) => id === pair.source.id)).length < pairs.length;
  const maxRevisions = pairs[0]?.revisions ?? 1;
  const renderHeading = (group: Node) => (
    <Link className="link" title={group.id} href={view.getPageUrl("node", { id: group.id, revision: range.to })}>
      {group.name}
    </Link>
  );
  const renderCell = (source: Node, target: Node) => {
    const pair = pairs.find((candidate) => candidate.source.id === source.id && candidate.target.id === target.id);
    if (!pair) return <span />;
    const label = `${source.name} reached ${target.name} in ${formatCount(pair.revisions, "revision")}`;
    return (
      <Link
        data-heat={Math.ceil((4 * pair.revisions) / maxRevisions)}
        title={label}
        href={view.getPageUrl("revisions", {
          source: source.id,
          target: target.id,
          branch: range.to,
          last: range.last,
        })}
      >
        {pair.revisions}
      </Link>
    );
  };
  return (
    <table className="matrix">
      {partial && (
        <caption className="muted small">
          The strongest pairs{truncated && `; an empty cell is at most ${pairs.at(-1)?.revisions}`}. Search for a
          component or domain to see all of its own.
        </caption>
      )}
      <thead>
        <tr>
          <td>
            <span className="visually-hidden">Changed</span>
          </td>
          {columns.map((target) => (
            <th key={target.id} scope="col">
              {renderHeading(target)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((source) => (
          <tr key={source.id}>
            <th scope="row">{renderHeading(source)}</th>
            {columns.map((target) => (
              <td key={target.id}>{renderCell(source, target)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
