import { Network, Waves } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery } from "../../api/hooks";
import type { NodeDetail } from "../../api/schema";
import { Badge } from "../../design/controls";
import { capitalize } from "../../design/format";
import { QueryResult } from "../../design/containers";
import { RevisionPicker } from "../../pickers/RevisionPicker";
import { useView } from "../../shell/view";
import { AbsentNodeNotice } from "../../domain/AbsentNodeNotice";
import { Definition } from "../../domain/Definition";
import { isConstruct, isGroup } from "../../domain/kinds";
import { KindIcon, NodeLink } from "../../domain/nodes";
import { CouplingList, DependencyList } from "./neighbors";
import { LastOwedPanel, Timeline } from "./Timeline";

/** The page of a construct, a scenario or an artifact. */
export function NodePage() {
  const view = useView();
  const detail = useApiQuery("node", { node: view.get("id") ?? "", revision: view.get("revision") });
  return <QueryResult query={detail}>{(data) => <NodeDetails detail={data} />}</QueryResult>;
}

/** Reports whether detail is of the requested revision or of an ancestor, and not of a later or unrelated one. */
const isDescribed = ({ absence }: NodeDetail) => !absence || absence.reason === "removed";

function NodeDetails({ detail }: { detail: NodeDetail }) {
  const { node, absence } = detail;
  if (absence && !isDescribed(detail)) {
    return (
      <div className="page node-page">
        <NodeHeader detail={detail} />
        <div className="card">
          <AbsentNodeNotice node={node} absence={absence} />
        </div>
      </div>
    );
  }
  return (
    <div className="page node-page">
      <NodeHeader detail={detail} />
      <div className="columns">
        <div className="stack">
          {isGroup(node.kind) && <CouplingList group={node} end="target" />}
          {isGroup(node.kind) && <CouplingList group={node} end="source" />}
          {isConstruct(node.kind) ? <Definition detail={detail} /> : <LastOwedPanel node={node} />}
          {detail.dependencies > 0 && <DependencyList detail={detail} direction="dependencies" />}
          {detail.dependents > 0 && <DependencyList detail={detail} direction="dependents" />}
        </div>
        <Timeline node={node} />
      </div>
    </div>
  );
}

function NodeHeader({ detail }: { detail: NodeDetail }) {
  const view = useView();
  const { node, revision, absence } = detail;
  const { summary, domain, component }: Partial<NodeDetail> = isDescribed(detail) ? detail : {};
  const linkRevision = absence?.nearest.id ?? view.get("revision");
  return (
    <header className="title">
      <KindIcon kind={node.kind} size={20} />
      <div className="stack grow">
        <h1>{node.name.split(/(?<=[./])/).flatMap((segment, index) => [segment, <wbr key={index} />])}</h1>
        <div className="inline wrap metadata">
          <span className="muted">{capitalize(node.kind)}</span>
          {absence?.reason === "removed" && <Badge tone="red">last declared at {revision.name}</Badge>}
          {[domain, component].map(
            (group) =>
              group && group.id !== node.id && <NodeLink key={group.id} node={group} revision={linkRevision} />,
          )}
          {summary && <span className="muted">{summary}</span>}
        </div>
      </div>
      <RevisionPicker label="At" value={absence?.requested ?? revision} onSelect={(id) => view.set({ revision: id })} />
      {isDescribed(detail) && (
        <Link className="button" href={view.getPageUrl("explore", { focus: node.id, revision: linkRevision })}>
          <Network size={14} /> Explore
        </Link>
      )}
      {isDescribed(detail) && isConstruct(node.kind) && (
        <Link className="button primary" href={view.getPageUrl("whatif", { id: node.id, revision: linkRevision })}>
          <Waves size={14} /> What if it changed?
        </Link>
      )}
    </header>
  );
}
