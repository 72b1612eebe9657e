import { Plus, Waves, X } from "lucide-react";
import { Link } from "wouter";
import { ApiError } from "../../api/client";
import { useApiQuery } from "../../api/hooks";
import type { System } from "../../api/schema";
import { IconButton } from "../../design/controls";
import { formatCount } from "../../design/format";
import { Notice, Panel } from "../../design/containers";
import { NodePicker } from "../../pickers/NodePicker";
import { RevisionPicker } from "../../pickers/RevisionPicker";
import { useView } from "../../shell/view";
import { AbsentNodeNotice } from "../../domain/AbsentNodeNotice";
import { ImpactStatistics } from "../../domain/Statistics";
import { constructKinds, splitName, parseNodeId } from "../../domain/kinds";
import { NodeLink, NodeName } from "../../domain/nodes";
import { hasModel } from "../../domain/revisions";
import { NoGraphNotice } from "../NoGraphNotice";
import { NetImpact } from "./NetImpact";
import { NoModelNotice } from "./NoModelNotice";
import { noSelection } from "./selection";

export function WhatIfPage({ system }: { system: System }) {
  const view = useView();
  const [whatif, to] = [[...new Set(view.getAll("id"))], view.get("revision")];
  const cause = { whatif, to, rules: view.rules };
  const { data: summary, error } = useApiQuery("impact", whatif.length > 0 ? cause : undefined, { keepPrevious: true });
  const rejectedLocations = error instanceof ApiError ? error.locations : [];
  const rejectedId = whatif.find((_, index) => rejectedLocations.includes(`query.whatif[${index}]`));
  const rejected = useApiQuery("node", rejectedId ? { node: rejectedId, revision: to } : undefined).data;
  const revision = useApiQuery("revision", to ? { revision: to, rules: view.rules } : undefined).data;
  const setConstructs = (ids: string[]) => view.set({ ...noSelection, id: [...new Set(ids)] });
  const renderPicker = (label: string) => (
    <NodePicker
      icon={Plus}
      label={label}
      revision={to}
      kinds={constructKinds}
      onSelect={(node) => setConstructs([...whatif, node.id])}
    />
  );
  if (!system.latest) return <NoGraphNotice />;
  if (revision && !hasModel(revision)) return <NoModelNotice revision={revision} parameter="revision" />;
  if (whatif.length === 0) {
    return (
      <Notice icon={Waves} tone="accent" title="What would a change reach?">
        <p>Choose the constructs that you mean to change, and see the scenarios and artifacts that would be owed.</p>
        {renderPicker("Choose a construct")}
        <Suggestions />
      </Notice>
    );
  }
  const nodes = whatif.map(parseNodeId);
  return (
    <div className="workspace">
      <div className="heading">
        <div className="stack grow">
          <h1 className="truncate">What if {nodes.map((node) => splitName(node).title).join(", ")} changed?</h1>
          <div className="inline">
            <RevisionPicker
              label="At"
              value={summary?.to ?? (to ? revision : system.latest)}
              onSelect={(id) => view.set({ ...noSelection, revision: id })}
            />
          </div>
        </div>
        {summary && <ImpactStatistics statistics={summary} whatIf />}
      </div>
      <div className="impact">
        <div className="change-list">
          <Panel title="Hypothetical changes" actions={renderPicker("Add")}>
            <ul className="scroll">
              {nodes.map((node) => (
                <li key={node.id} className="row">
                  <NodeLink node={node} revision={to} />
                  <span className="grow" />
                  <IconButton
                    icon={X}
                    label={`Remove ${node.name}`}
                    onClick={() => setConstructs(whatif.filter((id) => id !== node.id))}
                  />
                </li>
              ))}
            </ul>
          </Panel>
        </div>
        {rejected?.absence ? (
          <div className="explanation">
            <AbsentNodeNotice node={rejected.node} absence={rejected.absence} />
          </div>
        ) : (
          <NetImpact cause={cause} />
        )}
      </div>
    </div>
  );
}

function Suggestions() {
  const view = useView();
  const params = { by: "reach", to: view.get("revision"), rules: view.rules, limit: 5 } as const;
  const hotSpots = useApiQuery("hotspots", params).data?.items ?? [];
  return (
    hotSpots.length > 0 && (
      <div className="suggestions card">
        <h2 className="row muted small">Or one whose past changes reached the most constructs</h2>
        {hotSpots.map(({ node, reach }) => (
          <Link key={node.id} className="row" href={view.getUrl({ id: node.id })}>
            <NodeName node={node} />
            <span className="align-end muted small number">{formatCount(reach, "construct")}</span>
          </Link>
        ))}
      </div>
    )
  );
}
