import { Network, TriangleAlert, Users } from "lucide-react";
import { Link } from "wouter";
import type { ImpactSummary } from "../../api/schema";
import { formatCount } from "../../design/format";
import { InlineMarkdown } from "../../domain/nodes";
import { useView } from "../../shell/view";

export const formatOwners = (owners: string[] | undefined) =>
  owners?.length ? `Notify ${owners.join(", ")}` : "No owner";

/** Names the owners to notify, the other systems that an impact reaches, and the links that could not be followed. */
export function DependentSummary({ summary }: { summary: ImpactSummary }) {
  const view = useView();
  const { owners = [], dependent_systems: systems = [], link_warnings: warnings = [] } = summary;
  if (owners.length + systems.length + warnings.length === 0) return null;
  const getUrl = (dependent?: string) =>
    view.getUrl({ dependent, item: undefined, list: undefined, cause: undefined, q: undefined });
  return (
    <section className="dependent-summary small" aria-label="Owners and dependent systems">
      {owners.length + systems.length > 0 && (
        <Link className="inline" aria-current={!view.get("dependent")} href={getUrl()}>
          <Users size={13} />
          <strong>{view.system}</strong>
          <span className="muted">{formatOwners(owners)}</span>
        </Link>
      )}
      {systems.map(({ system, constructs, scenarios, owners: systemOwners }) => (
        <Link key={system} className="inline" aria-current={view.get("dependent") === system} href={getUrl(system)}>
          <Network size={13} />
          <strong>{system}</strong>
          <span className="muted">
            {formatOwners(systemOwners)} · {formatCount(constructs, "construct")}, {formatCount(scenarios, "scenario")}
          </span>
        </Link>
      ))}
      {warnings.map((warning) => (
        <p key={warning} className="banner" data-tone="amber">
          <TriangleAlert size={14} />
          <span>
            <InlineMarkdown text={warning} />
          </span>
        </p>
      ))}
    </section>
  );
}
