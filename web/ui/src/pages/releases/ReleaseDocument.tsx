import { Link } from "wouter";
import type { ReleaseChange, ReleaseNotes } from "../../api/schema";
import { Badge } from "../../design/controls";
import { capitalize, formatCount } from "../../design/format";
import { InlineMarkdown } from "../../domain/nodes";
import { VerdictCountBadges, VerdictIcons } from "../../domain/verdicts";
import { useView } from "../../shell/view";

const sectionTitles = {
  breaking: "Breaking changes",
  unknown: "Possibly breaking changes",
  compatible: "Compatible changes",
  documentation: "Documentation",
};

type RevisionPair = { from: string; to: string };

/** Renders the advised version and every change of notes. Each change links to its impact between pair. */
export function ReleaseDocument({ notes, pair }: { notes: ReleaseNotes; pair: RevisionPair }) {
  const { advice } = notes;
  return (
    <article>
      <h1>
        Release notes: {notes.from} to {notes.to}
      </h1>
      <p className="inline muted">
        {formatCount(notes.changes.total, "change")} <VerdictCountBadges counts={notes.changes} showNames />
      </p>
      <p className="advice">
        <span className="muted small">Advised version</span>
        <span className="inline">
          <strong>{advice.next ?? `A ${advice.increment} release`}</strong>
          {advice.next && <Badge tone="accent">{advice.increment}</Badge>}
        </span>
        Because {advice.reason}.
      </p>
      {notes.sections.map(({ kind, domains }) => (
        <section key={kind}>
          <h2>{sectionTitles[kind]}</h2>
          {domains.map(({ name, entries }) => (
            <section key={name}>
              <h3>{name || "System, components and bindings"}</h3>
              <ul>
                {entries.map((entry) => (
                  <li key={entry.id}>
                    <ChangeLine change={entry} domain={name} pair={pair} />
                    {entry.verdict !== "compatible" && (
                      <p className="muted small">
                        <InlineMarkdown text={entry.because} />
                      </p>
                    )}
                    {entry.consequences?.map((change) => (
                      <ChangeLine
                        key={change.id}
                        label={change.looks_like_rename_with === entry.id ? "Probably a rename" : "Also"}
                        change={change}
                        domain={name}
                        pair={pair}
                      />
                    ))}
                  </li>
                ))}
              </ul>
            </section>
          ))}
        </section>
      ))}
    </article>
  );
}

function ChangeLine(props: { change: ReleaseChange; domain: string; pair: RevisionPair; label?: string }) {
  const { change, domain, pair, label } = props;
  const view = useView();
  const subject = change.subject.startsWith(`${domain}.`) ? change.subject.slice(domain.length + 1) : change.subject;
  const isDeclarationEdit = change.kind === "added" || change.kind === "removed";
  return (
    <Link
      className={label ? "change consequence" : "change"}
      title={change.description}
      href={view.getPageUrl("impact", { ...pair, change: change.id })}
    >
      <span className="grow">
        <span className="muted">{label ? `${label}: ${change.category}` : capitalize(change.category)}</span>{" "}
        <strong>{subject}</strong>
        <InlineMarkdown text={isDeclarationEdit ? ` ${change.kind}` : `: ${change.text}`} />
      </span>
      <VerdictIcons classification={change} />
    </Link>
  );
}
