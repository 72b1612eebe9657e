import { CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { PagedResult } from "../../api/hooks";
import type { Node, StepFigures } from "../../api/schema";
import { SegmentedControl } from "../../design/controls";
import { capitalize, formatCompact } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { Notice, Panel } from "../../design/containers";
import { Filter } from "../../pickers/Filter";
import { type UrlState, useView } from "../../shell/view";
import { NodeName } from "../../domain/nodes";
import { type ListName, listNames } from "./selection";

interface Props<T> {
  name: ListName;
  counts: StepFigures | undefined;
  list: PagedResult<T>;
  selected: string | undefined;
  note?: ReactNode;
  footer?: ReactNode;
  csv: ReactNode;
  /** Returns the URL state that selects an item. */
  getUrlState: (item: T) => UrlState;
  children: (item: T) => ReactNode;
}

export function OwedList<T extends { node: Node }>({
  name,
  counts,
  list,
  selected,
  note,
  footer,
  csv,
  getUrlState,
  children,
}: Props<T>) {
  const view = useView();
  const sizes = counts && {
    scenarios: counts.scenarios.owed,
    artifacts: counts.artifacts.owed,
    constructs: counts.reached,
  };
  const options = listNames.map((value) => ({
    value,
    label: `${capitalize(value)} ${sizes ? formatCompact(sizes[value]) : ""}`,
  }));
  return (
    <Panel
      title={name === "constructs" ? "Reached" : "Owed"}
      note={note}
      actions={
        <>
          <Filter label="Filter" />
          {csv}
        </>
      }
    >
      <div className="toolbar">
        <SegmentedControl
          label="List"
          options={options}
          value={name}
          onChange={(next) => view.set({ list: next, item: undefined, cause: undefined })}
        />
      </div>
      <PagedList
        list={list}
        rowHeight={32}
        isScrollTarget={({ node }) => node.id === selected}
        empty={
          <Notice icon={CircleDashed} title={view.get("q") ? "Nothing here matches" : `No ${name} were reached`}>
            <p>This does not confirm any earlier test result.</p>
          </Notice>
        }
      >
        {(item) => (
          <Link
            className="row"
            aria-current={item.node.id === selected}
            href={view.getUrl({ ...getUrlState(item), cause: undefined })}
          >
            <NodeName node={item.node} />
            <span className="align-end inline aside muted small number">{children(item)}</span>
          </Link>
        )}
      </PagedList>
      {footer}
    </Panel>
  );
}
