import { Link } from "wouter";
import { useApiList } from "../../api/hooks";
import type { Node, NodeDetail } from "../../api/schema";
import { Meter } from "../../design/controls";
import { formatNumber, formatCount, computeFraction } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { Panel } from "../../design/containers";
import { CsvLink } from "../../export/CsvLink";
import { useView } from "../../shell/view";
import { splitName } from "../../domain/kinds";
import { NodeName } from "../../domain/nodes";

/** Lists a node's direct dependencies or dependents. */
export function DependencyList({
  detail,
  direction,
}: {
  detail: NodeDetail;
  direction: "dependencies" | "dependents";
}) {
  const view = useView();
  const params = { node: detail.node.id, revision: detail.revision.id, direction };
  const linkRevision = detail.present ? view.get("revision") : detail.revision.id;
  const links = useApiList("node/links", params);
  const outward = direction === "dependencies";
  return (
    <Panel
      title={outward ? "Dependencies" : "Dependents"}
      note={links.data && formatNumber(links.data.total)}
      actions={<CsvLink endpoint="node/links" params={params} />}
    >
      <PagedList list={links} rowHeight={32} empty={null}>
        {(hop) => {
          const other = outward ? hop.dependency : hop.dependent;
          return (
            <Link
              className="row"
              title={hop.sentence}
              href={view.getPageUrl("node", { id: other.id, revision: linkRevision })}
            >
              {outward && <span className="phrase muted small">{hop.phrase}</span>}
              <NodeName node={other} />
              {!outward && (
                <span className="relation align-end aside truncate muted small">
                  {hop.phrase} {splitName(detail.node).title}
                </span>
              )}
            </Link>
          );
        }}
      </PagedList>
    </Panel>
  );
}

/** Lists the groups whose changes reach group (end is "target"), or that its changes reach (end is "source"). */
export function CouplingList({ group, end }: { group: Node; end: "source" | "target" }) {
  const view = useView();
  const branch = view.get("revision");
  const by = group.kind === "domain" ? "domain" : "component";
  const params = { by, [end]: group.id, to: branch, rules: view.rules } as const;
  const pairs = useApiList("coupling", params);
  const maxRevisions = pairs.data?.items[0]?.revisions ?? 0;
  return (
    <Panel
      title={end === "target" ? "Incoming impact" : "Outgoing impact"}
      note="most often first"
      actions={<CsvLink endpoint="coupling" params={params} />}
    >
      <PagedList
        list={pairs}
        rowHeight={32}
        empty={<p className="padded muted">No other {by}, in the stored revisions.</p>}
      >
        {({ source, target, revisions }) => (
          <Link className="row" href={view.getPageUrl("revisions", { source: source.id, target: target.id, branch })}>
            <NodeName node={end === "target" ? source : target} />
            <span className="align-end muted small number">{formatCount(revisions, "revision")}</span>
            <Meter fraction={computeFraction(revisions, maxRevisions)} />
          </Link>
        )}
      </PagedList>
    </Panel>
  );
}
