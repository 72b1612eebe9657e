import type { JudgedChange, Node, RevisionRef } from "../api/schema";
import { formatDate, formatDateTime } from "../design/format";
import { NodeName, InlineMarkdown } from "./nodes";
import { VerdictIcons } from "./verdicts";

/** Returns the node that a change applies to, or a placeholder node for a system-level change. */
export const getSubjectNode = (change: JudgedChange): Node =>
  change.node ?? { id: `system ${change.subject}`, kind: "set", name: `system ${change.subject}` };

/** Returns a change's description without the category and subject, which are the first two segments of its id. */
export function stripSubject({ id, description }: Pick<JudgedChange, "id" | "description">) {
  const prefix = `${id.split("/", 2).join(" ")}: `;
  return description.startsWith(prefix) ? description.slice(prefix.length) : description;
}

/** Renders a change as a two-line list row. */
export function ChangeSummary({ change, revision }: { change: JudgedChange; revision?: RevisionRef }) {
  return (
    <span className="stack grow lines">
      <span className="inline">
        <NodeName node={getSubjectNode(change)} />
        <VerdictIcons classification={change} />
      </span>
      <span className="inline muted small">
        <span className="truncate grow" title={change.description}>
          <InlineMarkdown text={stripSubject(change)} />
        </span>
        {revision && <Byline revision={revision} />}
      </span>
    </span>
  );
}

export function Byline({ revision }: { revision: RevisionRef }) {
  return (
    <span className="byline truncate muted small" title={revision.author}>
      {revision.author && <span className="author">{revision.author} · </span>}
      <time dateTime={revision.time} title={formatDateTime(revision.time)}>
        {formatDate(revision.time)}
      </time>
    </span>
  );
}

export const getRevisionTitle = (revision: RevisionRef) => revision.subject || revision.name;
