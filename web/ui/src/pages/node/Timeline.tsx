import { History } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery, useApiList } from "../../api/hooks";
import type { Node, TimelineEntry } from "../../api/schema";
import { Badge, SegmentedControl, type Tone } from "../../design/controls";
import { capitalize, formatNumber } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { QueryResult, Notice, Panel, ScrollArea } from "../../design/containers";
import { CsvLink } from "../../export/CsvLink";
import { CypherButton } from "../../export/CypherButton";
import { useView, type View } from "../../shell/view";
import { Byline, stripSubject, getRevisionTitle, getSubjectNode } from "../../domain/changes";
import { isConstruct, splitName } from "../../domain/kinds";
import { InlineMarkdown } from "../../domain/nodes";
import { Caveat } from "../../domain/revisions";
import { VerdictIcon } from "../../domain/verdicts";
import { Reason } from "../impact/ReasonPanel";

const tones: Record<TimelineEntry["event"], Tone> = {
  appeared: "green",
  disappeared: "red",
  changed: "amber",
  reached: "gray",
  owed: "accent",
};
const eventFilters = [
  { value: "", label: "All" },
  { value: "changes", label: "Changed" },
  { value: "reached", label: "Reached" },
] as const;

/** Reports whether a change to another node caused the entry. */
const isIndirectEvent = ({ event }: TimelineEntry) => event === "reached" || event === "owed";

function buildImpactUrl(view: View, node: Node, entry: TimelineEntry) {
  const changeId = entry.changes.length === 1 ? entry.changes[0]?.id : undefined;
  return view.getPageUrl("impact", {
    to: entry.revision.id,
    ...(isIndirectEvent(entry) ? { item: node.id } : { change: changeId }),
  });
}

export function Timeline({ node }: { node: Node }) {
  const view = useView();
  const only = view.getOneOf("only", ["changes", "reached"]);
  const params = { node: node.id, to: view.get("revision"), only, rules: view.rules };
  const entries = useApiList("node/timeline", params, { keepPrevious: true });
  return (
    <Panel
      title="Timeline"
      note={entries.data && formatNumber(entries.data.total)}
      actions={
        <>
          <CypherButton params={{ ...params, view: "timeline" }} />
          {isConstruct(node.kind) && (
            <SegmentedControl
              label="Show"
              options={eventFilters}
              value={only ?? ""}
              onChange={(next) => view.set({ only: next })}
            />
          )}
          <CsvLink endpoint="node/timeline" params={{ ...params, paths: true }} />
        </>
      }
    >
      <PagedList
        list={entries}
        rowHeight={56}
        empty={<Notice icon={History} title="No stored revision changed or reached it" />}
      >
        {(entry) => (
          <Link className="row" href={buildImpactUrl(view, node, entry)}>
            <span className="stack grow entry">
              <span className="inline">
                <strong className="truncate grow">{getRevisionTitle(entry.revision)}</strong>
                <Byline revision={entry.revision} />
              </span>
              <EntrySummary entry={entry} />
            </span>
          </Link>
        )}
      </PagedList>
    </Panel>
  );
}

function EntrySummary({ entry }: { entry: TimelineEntry }) {
  const [first] = entry.changes;
  const text = entry.whole ? capitalize(entry.whole) : first ? stripSubject(first) : "";
  return (
    <span className="inline muted small">
      <Badge tone={tones[entry.event]}>{entry.event}</Badge>
      {first && !entry.whole && <VerdictIcon verdict={first.verdict} />}
      <span className="truncate" title={entry.changes.map((change) => change.description).join("\n")}>
        {first && !entry.whole && isIndirectEvent(entry) && `${splitName(getSubjectNode(first)).title}: `}
        <InlineMarkdown text={text} />
      </span>
      {entry.causes > 1 && <Badge>+{formatNumber(entry.causes - 1)}</Badge>}
      {entry.shared && <Badge>shared set</Badge>}
      <Caveat revision={entry.revision} />
    </span>
  );
}

/** Shows the path by which a scenario or artifact was most recently owed. */
export function LastOwedPanel({ node }: { node: Node }) {
  const view = useView();
  const entries = useApiList("node/timeline", { node: node.id, to: view.get("revision"), rules: view.rules });
  const entry = entries.data?.items.find(isIndirectEvent);
  const to = entry?.revision.id;
  const reasons = useApiQuery("impact/reasons", to ? { to, node: node.id, rules: view.rules, limit: 1 } : undefined);
  if (!entry) return null;
  return (
    <Panel
      title="Why it was last owed"
      note={getRevisionTitle(entry.revision)}
      actions={
        <Link className="button" href={buildImpactUrl(view, node, entry)}>
          {entry.causes > 1 ? `See all ${formatNumber(entry.causes)} causes` : "See the graph"}
        </Link>
      }
    >
      <QueryResult query={reasons}>
        {({ items: [reason] }) => <ScrollArea>{reason && <Reason reason={reason} revision={to} />}</ScrollArea>}
      </QueryResult>
    </Panel>
  );
}
