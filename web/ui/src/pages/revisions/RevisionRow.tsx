import { Link } from "wouter";
import type { Revision } from "../../api/schema";
import { formatNumber } from "../../design/format";
import { useView } from "../../shell/view";
import { Byline, getRevisionTitle } from "../../domain/changes";
import { Caveat, hasModel, NoModelBadge, RefBadges } from "../../domain/revisions";
import { OwedMeter, VerdictCountBadges } from "../../domain/verdicts";
import type { LaneRow } from "./lanes";

export const rowHeight = 50;
const laneTones = ["accent", "teal", "orange", "pink", "blue"];
const getLaneX = (lane: number) => 7 + lane * 13;

function Lanes({ row, count: lanes }: { row: LaneRow; count: number }) {
  const middle = rowHeight / 2;
  const getTone = (lane: number) => laneTones[lane % laneTones.length];
  const buildCurve = (lane: number, y: number) =>
    `M${getLaneX(lane)} ${y}Q${getLaneX(lane)} ${middle} ${getLaneX(row.commitLane)} ${middle}`;
  const strokes = [
    ...row.passing.map((lane) => ({ lane, d: `M${getLaneX(lane)} 0V${rowHeight}` })),
    ...row.incoming.map((lane) => ({ lane, d: buildCurve(lane, 0) })),
    ...row.outgoing.map((lane) => ({ lane, d: buildCurve(lane, rowHeight) })),
  ];
  return (
    <svg className="lanes" width={getLaneX(lanes - 1) + 7} height={rowHeight} aria-hidden>
      {strokes.map(({ lane, d }) => (
        <path key={d} d={d} data-tone={getTone(lane)} />
      ))}
      <circle cx={getLaneX(row.commitLane)} cy={middle} r={3.5} data-tone={getTone(row.commitLane)} />
    </svg>
  );
}

interface Props {
  revision: Revision;
  lanes: { row: LaneRow | undefined; count: number };
  selected: boolean;
  onToggle: () => void;
}

export function RevisionRow({ revision, lanes, selected, onToggle }: Props) {
  const view = useView();
  const { step } = revision;
  return (
    <div className="row revision" aria-current={selected}>
      <input
        type="checkbox"
        aria-label={`Compare ${revision.name}`}
        disabled={!hasModel(revision) && !selected}
        checked={selected}
        onChange={onToggle}
      />
      {lanes.row && <Lanes row={lanes.row} count={lanes.count} />}
      <Link className="stack grow" href={view.getPageUrl("impact", { to: revision.id })}>
        <span className="inline">
          <strong className="truncate grow" title={revision.subject}>
            {getRevisionTitle(revision)}
          </strong>
          <span className="verdicts inline muted small">
            {!hasModel(revision) ? (
              <NoModelBadge revision={revision} />
            ) : !step ? (
              "first revision"
            ) : step.changes.total === 0 ? (
              "no semantic change"
            ) : (
              <VerdictCountBadges counts={step.changes} />
            )}
          </span>
          <span className="reached number">{step && formatNumber(step.reached)}</span>
          <span className="owed">{step && <OwedMeter owed={step.scenarios} />}</span>
          <span className="owed optional">{step && <OwedMeter owed={step.artifacts} />}</span>
        </span>
        <span className="inline">
          {revision.commit && <code className="muted">{revision.commit.slice(0, 8)}</code>}
          <Byline revision={revision} />
          <RefBadges revision={revision} query={view.get("q")} />
          <Caveat revision={revision} />
        </span>
      </Link>
    </div>
  );
}
