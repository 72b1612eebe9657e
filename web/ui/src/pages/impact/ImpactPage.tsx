import { ArrowLeftRight, Flag } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery } from "../../api/hooks";
import type { Revision, RevisionRef, StepFigures } from "../../api/schema";
import { IconButton, SegmentedControl } from "../../design/controls";
import { QueryResult, Notice } from "../../design/containers";
import { RevisionPicker } from "../../pickers/RevisionPicker";
import { useView } from "../../shell/view";
import { Byline, getRevisionTitle } from "../../domain/changes";
import { hasModel } from "../../domain/revisions";
import { ImpactStatistics } from "../../domain/Statistics";
import { CaveatBanner } from "./CaveatBanner";
import { ChangeList } from "./ChangeList";
import { CumulativeImpact } from "./CumulativeImpact";
import { NetImpact } from "./NetImpact";
import { NoModelNotice } from "./NoModelNotice";
import { noSelection } from "./selection";

const modes = [
  { value: "net", label: "Net", hint: "Compare the two revisions directly" },
  {
    value: "cumulative",
    label: "Cumulative",
    hint: "Count every revision between them, so a reverted change counts too",
  },
] as const;

export function ImpactPage() {
  const view = useView();
  const revision = useApiQuery("revision", { revision: view.get("to"), rules: view.rules });
  return (
    <div className="workspace">
      <QueryResult query={revision}>
        {(to) => {
          const from = view.get("from") ?? to.base;
          return from && hasModel(to) ? <Comparison from={from} to={to} /> : <NoComparison to={to} />;
        }}
      </QueryResult>
    </div>
  );
}

function Comparison({ from, to }: { from: string; to: Revision }) {
  const view = useView();
  const pair = { from, to: to.id, rules: view.rules };
  const cumulative = view.get("mode") === "cumulative";
  const net = useApiQuery("impact", pair);
  const range = useApiQuery("range", cumulative ? pair : undefined);
  const before = useApiQuery("revision", net.error ? { revision: from, rules: view.rules } : undefined).data;
  const isStep = from === to.base || net.data?.from.id === to.base;
  return (
    <>
      <Heading
        from={net.data?.from ?? before}
        to={to}
        range={!isStep}
        statistics={cumulative ? range.data?.cumulative : net.data}
      />
      {isStep && !cumulative && <CaveatBanner text={to.caveat && `This revision ${to.caveat}.`} />}
      {range.data?.diverged && (
        <CaveatBanner text="The before revision is on another branch. Only Net has the changes that are on that branch alone." />
      )}
      {before && !hasModel(before) ? (
        <NoModelNotice revision={before} parameter="from" />
      ) : net.error ? (
        <QueryResult query={net}>{() => null}</QueryResult>
      ) : cumulative ? (
        <CumulativeImpact range={pair} />
      ) : (
        <div className="impact">
          <ChangeList comparison={pair} />
          <NetImpact cause={{ ...pair, change: view.get("change") }} />
        </div>
      )}
    </>
  );
}

function Heading(props: { from?: RevisionRef; to: Revision; range?: boolean; statistics?: StepFigures }) {
  const { from, to, range, statistics } = props;
  const view = useView();
  const mode = view.getOneOf("mode", ["cumulative"]) ?? "net";
  return (
    <div className="heading">
      <div className="stack grow">
        <h1 className="truncate">{range ? `${from?.name ?? "…"} to ${to.name}` : getRevisionTitle(to)}</h1>
        <div className="inline">
          <RevisionPicker
            label="From"
            value={from}
            onSelect={(id) => view.set({ ...noSelection, from: id, to: to.id })}
          />
          <IconButton
            icon={ArrowLeftRight}
            label="Swap the two revisions"
            disabled={!from}
            onClick={() => view.set({ ...noSelection, from: to.id, to: from?.id, mode: undefined })}
          />
          <RevisionPicker label="To" allowNoModel value={to} onSelect={(id) => view.set({ ...noSelection, to: id })} />
          {range || mode === "cumulative" ? (
            <SegmentedControl
              label="Mode"
              options={modes}
              value={mode}
              onChange={(next) => view.set({ ...noSelection, mode: next })}
            />
          ) : (
            <Byline revision={to} />
          )}
        </div>
      </div>
      {statistics && <ImpactStatistics statistics={statistics} />}
    </div>
  );
}

function NoComparison({ to }: { to: Revision }) {
  const view = useView();
  return (
    <>
      <Heading to={to} />
      {hasModel(to) ? (
        <Notice icon={Flag} title="No revision comes before this one">
          <p>Choose another to compare it with, or explore its constructs.</p>
          <Link className="button" href={view.getPageUrl("explore", { revision: to.id })}>
            Explore this revision
          </Link>
        </Notice>
      ) : (
        <NoModelNotice revision={to} parameter="to" />
      )}
    </>
  );
}
