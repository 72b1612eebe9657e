import { RefreshCcw, SearchX } from "lucide-react";
import { Link } from "wouter";
import { useApiList } from "../../api/hooks";
import { SegmentedControl } from "../../design/controls";
import { PagedList } from "../../design/PagedList";
import { Notice, Panel } from "../../design/containers";
import { useView } from "../../shell/view";
import { splitName } from "../../domain/kinds";
import { NodeName } from "../../domain/nodes";
import { createFocusState } from "./ScopeBar";

const tabs = [
  { value: "domain", label: "Domains" },
  { value: "component", label: "Components" },
  { value: "cycles", label: "Cycles" },
] as const;

/** Lists all domains, components and dependency cycles. The graph of a large system shows only a subset. */
export function Outline() {
  const view = useView();
  const revision = view.get("revision");
  const tab = view.getOneOf("outline", ["component", "cycles"]) ?? "domain";
  const groups = useApiList("search", tab === "cycles" ? undefined : { revision, kind: [tab] }, { keepPrevious: true });
  const cycles = useApiList("cycles", tab === "cycles" ? { revision } : undefined, { keepPrevious: true });
  return (
    <Panel
      title="Outline"
      actions={
        <SegmentedControl label="Outline" options={tabs} value={tab} onChange={(outline) => view.set({ outline })} />
      }
    >
      {tab === "cycles" ? (
        <PagedList list={cycles} rowHeight={32} empty={<Notice icon={RefreshCcw} title="No dependency cycles" />}>
          {({ members }) => (
            <Link
              className="row"
              href={view.getUrl({
                ...createFocusState(members[0]?.id),
                selected: members.map(({ id }) => id),
                depth: 2,
              })}
            >
              <RefreshCcw size={14} data-tone="gray" />
              <span className="truncate">{members.map((member) => splitName(member).title).join(", ")}</span>
            </Link>
          )}
        </PagedList>
      ) : (
        <PagedList
          list={groups}
          rowHeight={32}
          empty={<Notice icon={SearchX} title={`This revision has no ${tab}s`} />}
        >
          {({ node, present }) => (
            <Link
              className="row"
              href={
                present
                  ? view.getUrl({ ...createFocusState(undefined), selected: node.id, expand: node.id })
                  : view.getPageUrl("node", { id: node.id })
              }
            >
              <NodeName node={node} />
              {!present && <span className="align-end muted small aside">in other revisions</span>}
            </Link>
          )}
        </PagedList>
      )}
    </Panel>
  );
}
