import { Link } from "wouter";
import { useApiQuery, useSystem } from "../../api/hooks";
import { RevisionPicker } from "../../pickers/RevisionPicker";
import { useView } from "../../shell/view";
import { Byline, getRevisionTitle } from "../../domain/changes";
import { hasModel } from "../../domain/revisions";
import { findChain } from "./timeline";

/** A slider over a chain of revisions that contains the displayed one. Sliding stays on that chain. */
export function RevisionSlider() {
  const view = useView();
  const loaded = useApiQuery("revision", { revision: view.get("revision") }, { keepPrevious: true }).data;
  const revisions = useApiQuery("revisions", { all: true, limit: 10000 }).data?.items;
  const tip = useSystem()?.latest?.id;
  const current = revisions?.find(({ id }) => id === view.get("revision")) ?? loaded;
  const chains = [view.get("line"), tip, current?.id].map((anchor) =>
    anchor && revisions ? findChain(revisions, anchor, tip) : [],
  );
  const chainIndex = chains.findIndex((candidate) => candidate.some(({ id }) => id === current?.id));
  const chain = chains[chainIndex]?.filter((revision) => hasModel(revision) || revision.id === current?.id) ?? [];
  const line = [view.get("line"), undefined, current?.id][chainIndex];
  return (
    <div className="slider">
      <RevisionPicker label="At" value={current} onSelect={(id) => view.set({ revision: id })} />
      <input
        type="range"
        aria-label="Revision"
        aria-valuetext={current && getRevisionTitle(current)}
        disabled={chain.length < 2}
        max={Math.max(chain.length - 1, 0)}
        value={Math.max(
          chain.findIndex(({ id }) => id === current?.id),
          0,
        )}
        onChange={(event) => view.replace({ revision: chain[event.target.valueAsNumber]?.id, line })}
      />
      {current && (
        <Link className="stack link" href={view.getPageUrl("impact", { to: current.id })}>
          <strong className="truncate small">{getRevisionTitle(current)}</strong>
          <Byline revision={current} />
        </Link>
      )}
    </div>
  );
}
