import { Bookmark, FileX, GitBranch, Info, Tag } from "lucide-react";
import type { Revision, RevisionRef } from "../api/schema";
import { Badge } from "../design/controls";

export const hasModel = (revision: Revision) => revision.compiles && !revision.limit;

/** Renders a revision's tags, labels and branches. Of more than two it shows one, preferring a match for query. */
export function RefBadges({ revision, query = "" }: { revision: Revision; query?: string }) {
  const refs = [
    ...revision.tags.map((name) => ({ name, icon: Tag, tone: "accent" as const })),
    ...revision.labels.map((name) => ({ name, icon: Bookmark, tone: "accent" as const })),
    ...revision.branches.map((name) => ({ name, icon: GitBranch, tone: "gray" as const })),
  ];
  const getRank = (name: string) => (name === query.trim() ? 0 : name.includes(query.trim()) ? 1 : 2);
  refs.sort((a, b) => getRank(a.name) - getRank(b.name));
  const hidden = refs.splice(refs.length > 2 ? 1 : 2).map(({ name }) => name);
  return (
    refs.length > 0 && (
      <span className="inline refs">
        {refs.map(({ name, ...style }, index) => (
          <Badge key={index} title={name} {...style}>
            {name}
          </Badge>
        ))}
        {hidden.length > 0 && <Badge title={hidden.join("\n")}>+{hidden.length}</Badge>}
      </span>
    )
  );
}

export function NoModelBadge({ revision }: { revision: Revision }) {
  return (
    <Badge tone="red" icon={FileX} title={revision.limit ?? revision.errors?.[0]}>
      {revision.limit ? "exceeds a limit" : "does not compile"}
    </Badge>
  );
}

/** Renders the caveat of a revision that follows commits without a model. */
export function Caveat({ revision: { caveat } }: { revision: RevisionRef }) {
  return (
    caveat && (
      <span className="inline caveat muted small" title={caveat}>
        <Info size={12} data-tone="amber" />
        <span className="truncate">{caveat}</span>
      </span>
    )
  );
}
