import { Link2 } from "lucide-react";
import { Link } from "wouter";
import type { OrganizationParams } from "../../api/organization";
import type { MapLink, MirrorDifference, MirroredType, PageMirrorFinding } from "../../api/schema";
import { Notice, Panel, QueryResult, type QueryState, ScrollArea } from "../../design/containers";
import { Badge } from "../../design/controls";
import { InlineMarkdown } from "../../domain/nodes";
import { useView } from "../../shell/view";
import { OrganizationCsvLink } from "../../export/OrganizationCsvLink";

interface Props {
  mirrors: QueryState<PageMirrorFinding>;
  brokenLinks: { system: string; link: MapLink }[];
  filter: OrganizationParams<"mirrors">;
}

function describeBrokenLink(system: string, link: MapLink) {
  if (link.status === "missing-from") return `${system} does not declare ${link.from}`;
  if (link.status === "missing-to") return `${link.system} does not declare ${link.to}`;
  return `${link.system} ${link.status === "missing-system" ? "is not stored, or your token may not read it" : "cannot be read"}`;
}

function describeDifference({ path, property, original, copy }: MirrorDifference) {
  const subject = path ? `${property} \`${path}\`` : property;
  if (!copy) return `${subject} is only in the original`;
  return original ? `${subject} is \`${copy}\`, but \`${original}\` in the original` : `${subject} is only in the copy`;
}

export function LinkProblems({ mirrors, brokenLinks, filter }: Props) {
  return (
    <Panel title="Drift and missing references" actions={<OrganizationCsvLink endpoint="mirrors" params={filter} />}>
      <QueryResult query={mirrors}>
        {({ items }) => {
          const drift = items.flatMap(({ difference, ...mirror }) => (difference ? [{ ...mirror, difference }] : []));
          if (drift.length + brokenLinks.length === 0) {
            return <Notice icon={Link2} title="No declared link has drifted or lost its target" />;
          }
          return (
            <ScrollArea>
              <ul className="findings">
                {brokenLinks.map(({ system, link }, index) => (
                  <li key={index}>
                    <p>
                      <strong>{link.from}</strong> {link.kind === "mirror" ? "mirrors" : "depends on"}{" "}
                      <strong>{link.to}</strong>
                    </p>
                    <Badge tone="red">{link.status}</Badge>
                    <p className="muted small">{describeBrokenLink(system, link)}</p>
                  </li>
                ))}
                {drift.map(({ copy, original, difference }, index) => (
                  <li key={`drift ${index}`}>
                    <p>
                      <TypeLink {...copy} /> mirrors <TypeLink {...original} />
                    </p>
                    <Badge tone="amber">drifted</Badge>
                    <p className="muted small">
                      <InlineMarkdown text={describeDifference(difference)} />
                    </p>
                  </li>
                ))}
              </ul>
            </ScrollArea>
          );
        }}
      </QueryResult>
    </Panel>
  );
}

function TypeLink({ system, type }: MirroredType) {
  const view = useView();
  return (
    <Link className="link" title={`In ${system}`} href={view.getSystemUrl(system, "node", { id: `type ${type}` })}>
      <strong>{type}</strong>
    </Link>
  );
}
