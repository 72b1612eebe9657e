import { ChevronLeft, ChevronRight, CircleDashed, Info } from "lucide-react";
import type { PagedResult } from "../../api/hooks";
import type { OwedReason } from "../../api/schema";
import { IconButton } from "../../design/controls";
import { capitalize, formatNumber } from "../../design/format";
import { QueryResult, Notice, Panel, ScrollArea } from "../../design/containers";
import { useView } from "../../shell/view";
import { stripSubject } from "../../domain/changes";
import { Hops, InlineNodeLink, PathStep } from "../../domain/Hops";
import { isConstruct, splitName, parseNodeId } from "../../domain/kinds";
import { InlineMarkdown } from "../../domain/nodes";
import { isUnowedLabel, labelDescriptions } from "./selection";

interface Props {
  item: string | undefined;
  reasons: PagedResult<OwedReason>;
  /** The 1-based index of the displayed reason. */
  position: number;
  revision: string | undefined;
}

/** Shows one of the reasons why item is reached or owed, with buttons to step through them. */
export function ReasonPanel({ item, reasons, position, revision }: Props) {
  const view = useView();
  const node = item ? parseNodeId(item) : undefined;
  const total = reasons.data?.total ?? 0;
  const reason = reasons.data?.items[position - 1];
  const selectCause = (cause: number) => {
    if (cause === reasons.data?.items.length) reasons.loadMore();
    view.set({ item, cause });
  };
  const label = reason?.label;
  const status = isUnowedLabel(label) ? label : node && isConstruct(node.kind) ? "reached" : "owed";
  return (
    <Panel
      title={`Why it is ${status}`}
      note={node && splitName(node).title}
      actions={
        total > 1 && (
          <span className="inline joined aside">
            <IconButton
              icon={ChevronLeft}
              label="Previous cause"
              disabled={position === 1}
              onClick={() => selectCause(position - 1)}
            />
            <span className="muted small number">
              Cause {position} of {formatNumber(total)}
            </span>
            <IconButton
              icon={ChevronRight}
              label="Next cause"
              disabled={position === total}
              onClick={() => selectCause(position + 1)}
            />
          </span>
        )
      }
    >
      <QueryResult query={reasons}>
        {() =>
          reason ? (
            <ScrollArea>
              <Reason reason={reason} revision={revision} />
            </ScrollArea>
          ) : (
            <Notice icon={CircleDashed} title="It was not reached">
              <p>No path leads to it from these changes.</p>
            </Notice>
          )
        }
      </QueryResult>
    </Panel>
  );
}

export function Reason({ reason, revision }: { reason: OwedReason; revision: string | undefined }) {
  const { origin, change, description, label, hops } = reason;
  return (
    <div className="padded">
      {origin ? (
        <Hops hops={hops} revision={revision}>
          <PathStep node={origin}>
            <InlineNodeLink node={origin} revision={revision} />
            {change ? (
              <InlineMarkdown text={`: ${stripSubject({ id: change, description })}`} />
            ) : (
              " is assumed to change"
            )}
          </PathStep>
        </Hops>
      ) : (
        <p>
          <InlineMarkdown text={capitalize(description)} />
        </p>
      )}
      {label && origin && (
        <p className="inline muted small">
          <Info size={13} /> {labelDescriptions[label]}
        </p>
      )}
    </div>
  );
}
