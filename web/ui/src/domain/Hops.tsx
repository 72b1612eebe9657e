import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Hop, Node } from "../api/schema";
import { capitalize } from "../design/format";
import { useView } from "../shell/view";
import { splitName } from "./kinds";
import { InlineMarkdown, KindIcon, StatusBadge, LocationLabel } from "./nodes";

export function InlineNodeLink({ node, revision }: { node: Node; revision?: string }) {
  const view = useView();
  return (
    <Link className="link" title={node.id} href={view.getPageUrl("node", { id: node.id, revision })}>
      <strong>{splitName(node).title}</strong>
    </Link>
  );
}

export function PathStep({ node, footer, children }: { node: Node; footer?: ReactNode; children: ReactNode }) {
  return (
    <li>
      <KindIcon kind={node.kind} size={13} />
      <div className="stack">
        <p>{children}</p>
        {footer}
      </div>
    </li>
  );
}

/** Shows the step by which a scenario exercises the target of a hop, if there is one. */
export function ScenarioStep({ step }: { step: string | undefined }) {
  if (!step) return null;
  return (
    <span className="scenario-step">
      <InlineMarkdown text={capitalize(step)} />
    </span>
  );
}

/** Renders a path as one sentence per hop, with a scenario's step and the source location. children are its first step. */
export function Hops({ hops, revision, children }: { hops: Hop[]; revision?: string; children?: ReactNode }) {
  return (
    <ol className="hops" aria-label="Path">
      {children}
      {hops.map((hop, index) => (
        <PathStep key={index} node={hop.dependent} footer={<LocationLabel location={hop.place} />}>
          <InlineNodeLink node={hop.dependent} revision={revision} /> <span className="muted">{hop.phrase}</span>{" "}
          <InlineNodeLink node={hop.dependency} revision={revision} /> <StatusBadge mark={hop.mark} />
          <ScenarioStep step={hop.step} />
        </PathStep>
      ))}
    </ol>
  );
}
