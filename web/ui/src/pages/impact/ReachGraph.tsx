import { CircleDashed, Globe } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery } from "../../api/hooks";
import { Notice } from "../../design/containers";
import { capitalize, formatNumber } from "../../design/format";
import { InlineMarkdown } from "../../domain/nodes";
import { GraphPanel } from "../../graph/GraphPanel";
import type { Path } from "../../graph/scene";
import { useView } from "../../shell/view";
import { formatWholeTitle, getStepState, type ImpactParams, noSelection } from "./selection";

const graphSize = 13;

/** Shows the impact graph with path highlighted and, for a whole result, its reason. */
export function ReachGraph({ cause, path }: { cause: ImpactParams; path: Path | undefined }) {
  const view = useView();
  const graphQuery = useApiQuery(
    "impact/picture",
    { ...cause, size: graphSize, open: view.getAll("open") },
    { keepPrevious: true },
  );
  const target = path && (path.hops.at(-1)?.dependent ?? path.origin);
  const whole = graphQuery.data?.whole;
  const summary = useApiQuery("impact", whole ? cause : undefined).data;
  const wholeTitle = formatWholeTitle(summary);
  const wholeChanges = cause.change ? [] : (summary?.whole_changes ?? []);
  const wholeReason = whole && (
    <>
      <InlineMarkdown text={capitalize(whole)} />.
      {wholeChanges.map((change, index) => (
        <Link
          key={change}
          className="link whole-cause"
          title={change}
          href={view.getUrl({ ...noSelection, ...getStepState(view, cause), change })}
        >
          {wholeChanges.length > 1 ? `Cause ${formatNumber(index + 1)}` : "Show the cause"}
        </Link>
      ))}
    </>
  );
  const selectNode = (id: string) => {
    // The id of another system's node has the form "[SYSTEM] ID".
    const [, dependent, item = id] = /^\[(.+?)\] (.+)/.exec(id) ?? [];
    view.set({ item, dependent, list: undefined, cause: undefined, ...getStepState(view, cause) });
  };
  return (
    <GraphPanel
      title="Reach"
      graphQuery={graphQuery}
      path={path}
      selected={target && [target.id]}
      cypher={{ ...cause, view: "impact" }}
      onSelect={(node) => selectNode(node.id)}
      banner={
        whole && (
          <p className="banner" data-tone="amber">
            <Globe size={14} />
            <span>
              <strong>{wholeTitle}.</strong> {wholeReason}
            </span>
          </p>
        )
      }
      empty={
        whole ? (
          <Notice icon={Globe} tone="amber" title={wholeTitle}>
            <p>{wholeReason}</p>
          </Notice>
        ) : (
          <Notice icon={CircleDashed} title="Nothing was reached">
            <p>Comments, file layout and the order of declarations are not changes.</p>
          </Notice>
        )
      }
    />
  );
}
