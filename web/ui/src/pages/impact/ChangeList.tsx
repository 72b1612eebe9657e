import { SearchCheck } from "lucide-react";
import { Link } from "wouter";
import { useApiList } from "../../api/hooks";
import type { JudgedChange, RevisionRef } from "../../api/schema";
import type { PagedResult } from "../../api/hooks";
import type { ReactNode } from "react";
import { Select } from "../../design/controls";
import { capitalize, formatNumber } from "../../design/format";
import { PagedList } from "../../design/PagedList";
import { Notice, Panel } from "../../design/containers";
import { CsvLink } from "../../export/CsvLink";
import { useView, type View } from "../../shell/view";
import { ChangeSummary } from "../../domain/changes";
import { verdictNames } from "../../domain/verdicts";
import { type ImpactParams, noSelection } from "./selection";

const rowHeight = 52;
const verdictOptions = [
  { value: "", label: "Any verdict" },
  ...verdictNames.map((value) => ({ value, label: capitalize(value) })),
];

export function readVerdictFilter(view: View) {
  const verdict = view.getOneOf("verdict", verdictNames);
  return verdict && [verdict];
}

export function ChangeList({ comparison }: { comparison: ImpactParams }) {
  const params = { ...comparison, verdict: readVerdictFilter(useView()) };
  const changes = useApiList("changes", params);
  return (
    <ChangePanel
      list={changes}
      getChange={(change) => ({ change })}
      csv={<CsvLink endpoint="changes" params={params} />}
    />
  );
}

interface Props<T> {
  list: PagedResult<T>;
  /** Returns an item's change and, in a range, the revision that made it and its base. */
  getChange: (item: T) => { change: JudgedChange; revision?: RevisionRef; base?: string };
  csv: ReactNode;
}

/** Lists changes. Clicking one filters the page by it, and clicking it again clears the filter. */
export function ChangePanel<T>({ list, getChange, csv }: Props<T>) {
  const view = useView();
  const isSelected = (item: T) =>
    getChange(item).change.id === view.get("change") && getChange(item).revision?.id === view.get("step");
  return (
    <div className="change-list" style={{ height: 43 + rowHeight * (list.data?.total || 2.5) }}>
      <Panel
        title="Changes"
        note={
          view.get("change") ? (
            <Link className="link clear-filter" href={view.getUrl(noSelection)}>
              Show all
            </Link>
          ) : (
            list.data && formatNumber(list.data.total)
          )
        }
        actions={
          <>
            <Select
              label="Verdict"
              options={verdictOptions}
              value={view.get("verdict") ?? ""}
              onChange={(verdict) => view.set({ verdict })}
            />
            {csv}
          </>
        }
      >
        <PagedList
          list={list}
          rowHeight={rowHeight}
          isScrollTarget={isSelected}
          empty={
            <Notice
              icon={SearchCheck}
              title={view.get("verdict") ? "No change has this verdict" : "No semantic change"}
            />
          }
        >
          {(item) => {
            const { change, revision, base } = getChange(item);
            const selected = isSelected(item);
            const state = selected ? noSelection : { ...noSelection, change: change.id, step: revision?.id, base };
            return (
              <Link className="row" aria-current={selected} href={view.getUrl(state)}>
                <ChangeSummary change={change} revision={revision} />
              </Link>
            );
          }}
        </PagedList>
      </Panel>
    </div>
  );
}
