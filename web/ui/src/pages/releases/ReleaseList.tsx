import { ArrowRight, Tag } from "lucide-react";
import type { ReactNode } from "react";
import type { Release } from "../../api/schema";
import { Notice, Panel, QueryResult } from "../../design/containers";
import { formatDate } from "../../design/format";
import { VirtualList } from "../../design/VirtualList";
import { useReleases } from "../../pickers/refs";

/** Lists the releases. renderPair renders the row of one that has a predecessor, around label. */
export function ReleaseList(props: {
  /** The name of the release to scroll into view. */
  scrollTarget?: string;
  renderPair: (release: Release, label: ReactNode) => ReactNode;
}) {
  const { scrollTarget, renderPair } = props;
  return (
    <Panel title="Releases" note="Each against the one before">
      <QueryResult query={useReleases()}>
        {({ items }) =>
          items.length === 0 ? (
            <Notice icon={Tag} title="No release is stored">
              <p>Git tags and the labels set at ingest are listed here.</p>
            </Notice>
          ) : (
            <VirtualList
              items={items}
              rowHeight={36}
              scrollIndex={items.findIndex(({ name }) => name === scrollTarget)}
            >
              {(release) =>
                release.previous ? (
                  renderPair(release, <ReleaseLabel release={release} />)
                ) : (
                  <div className="row first-release">
                    <ReleaseLabel release={release} />
                  </div>
                )
              }
            </VirtualList>
          )
        }
      </QueryResult>
    </Panel>
  );
}

function ReleaseLabel({ release: { name, previous, revision } }: { release: Release }) {
  return (
    <>
      <span className="inline grow" title={previous ? `${previous} to ${name}` : `No release precedes ${name}`}>
        {previous && (
          <>
            <span className="truncate muted">{previous}</span>
            <ArrowRight size={12} data-tone="gray" aria-label="to" />
          </>
        )}
        <strong className="truncate">{name}</strong>
      </span>
      <span className="muted small number">{formatDate(revision.time)}</span>
    </>
  );
}
