import { type ReactNode, useMemo } from "react";
import { useApiQuery, useApiList } from "../../api/hooks";
import { useView } from "../../shell/view";
import { Definition } from "../../domain/Definition";
import { ChangeDetail } from "./ChangeDetail";
import { ReachGraph } from "./ReachGraph";
import type { ImpactParams } from "./selection";
import { ReasonPanel } from "./ReasonPanel";

interface Props {
  cause: ImpactParams;
  item: string | undefined;
  /** Whether the list that the default item comes from is still loading. */
  pending: boolean;
  /** Banners above the graph. */
  children?: ReactNode;
}

/** Shows the impact graph with item's path highlighted, that path as text, and the change at its origin. */
export function Explanation({ cause, item, pending, children }: Props) {
  const view = useView();
  const reasons = useApiList("impact/reasons", item ? { ...cause, node: item } : undefined, { keepPrevious: true });
  const position = Math.max(Math.min(Number(view.get("cause")) || 1, reasons.data?.items.length ?? 1), 1);
  const reason = reasons.data?.items[position - 1];
  const path = useMemo(() => reason?.origin && { ...reason, origin: reason.origin }, [reason]);
  const change = cause.change ?? (reasons.isPlaceholderData ? undefined : reason?.change);
  const whatIfOriginId = cause.whatif && path?.origin.id;
  const definition = useApiQuery("node", whatIfOriginId ? { node: whatIfOriginId, revision: cause.to } : undefined, {
    keepPrevious: true,
  }).data;
  return (
    <div className="explanation">
      {children}
      <ReachGraph cause={cause} path={path} />
      {(item || change || pending) && (
        <div className="details">
          {(item || pending) && <ReasonPanel item={item} reasons={reasons} position={position} revision={cause.to} />}
          {definition && <Definition detail={definition} />}
          {!cause.whatif && (
            <ChangeDetail cause={cause} id={change} pending={pending || !reasons.data || reasons.isPlaceholderData} />
          )}
        </div>
      )}
    </div>
  );
}
