import { FileText, Minus, Pencil, Plus } from "lucide-react";
import { Link } from "wouter";
import type { Node, PictureNode, Place } from "../api/schema";
import { Badge } from "../design/controls";
import { useView } from "../shell/view";
import { type Kind, kindStyles, splitName } from "./kinds";

export function KindIcon({ kind, size = 15 }: { kind: Kind; size?: number }) {
  const { icon: Icon, tone } = kindStyles[kind];
  return <Icon size={size} data-tone={tone} aria-label={kind} />;
}

export function NodeName({ node }: { node: Node }) {
  const { title, scope } = splitName(node);
  return (
    <span className="inline" title={node.id}>
      <KindIcon kind={node.kind} />
      <span className="truncate">
        <strong>{title}</strong> <span className="muted small">{scope}</span>
      </span>
    </span>
  );
}

export function NodeLink({ node, revision }: { node: Node; revision?: string }) {
  const view = useView();
  return (
    <Link className="link inline" href={view.getPageUrl("node", { id: node.id, revision })}>
      <NodeName node={node} />
    </Link>
  );
}

export type ChangeStatus = NonNullable<PictureNode["mark"]>;

export const statusStyles = {
  added: { tone: "green", icon: Plus },
  removed: { tone: "red", icon: Minus },
  changed: { tone: "amber", icon: Pencil },
} as const;

export function StatusBadge({ mark }: { mark: ChangeStatus | undefined }) {
  return mark && <Badge {...statusStyles[mark]}>{mark}</Badge>;
}

export function LocationLabel({ location }: { location: Place | undefined }) {
  return (
    location && (
      <span
        className="location inline muted"
        title={`${location.file}:${location.line}${location.in_before ? " in the before revision" : ""}`}
      >
        <FileText size={12} />
        <code className="inline joined">
          <span className="truncate">
            <bdi>{location.file}</bdi>
          </span>
          :{location.line}
        </code>
        {location.in_before && <Badge>before</Badge>}
      </span>
    )
  );
}

/** Renders API text, with backtick-quoted spans as code. */
export function InlineMarkdown({ text }: { text: string }) {
  return text.split(/`([^`]*)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="inline-code">
        {part}
      </code>
    ),
  );
}
