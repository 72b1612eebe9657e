import { useApiQuery } from "../../api/hooks";
import type { ChangeSource, DifferenceSource, Judgement } from "../../api/schema";
import { Badge, type Tone } from "../../design/controls";
import { capitalize } from "../../design/format";
import { QueryResult, Panel, ScrollArea } from "../../design/containers";
import { getSubjectNode } from "../../domain/changes";
import { splitName } from "../../domain/kinds";
import { LocationLabel, InlineMarkdown } from "../../domain/nodes";
import { SourceDiff } from "../../domain/Source";
import { dimensions, VerdictBadge } from "../../domain/verdicts";
import type { ImpactParams } from "./selection";

const levelTones: Record<string, Tone> = { error: "red", warning: "amber" };

/** Shows one change: its three verdicts, the rule and policy that decided them, its compatible form and its source diff. */
export function ChangeDetail({
  cause: { from, to, rules },
  id,
  pending,
}: {
  cause: ImpactParams;
  id: string | undefined;
  pending: boolean;
}) {
  const source = useApiQuery("change", id ? { from, to, rules, change: id } : undefined, { keepPrevious: true });
  if (!id && !pending) return null;
  const change = source.data?.change;
  return (
    <Panel
      title="Change details"
      note={change && splitName(getSubjectNode(change)).title}
      actions={<LocationLabel location={change?.place} />}
    >
      <QueryResult query={source}>
        {(data) => (
          <ScrollArea key={data.change.id}>
            <ClassifiedChange {...data} />
          </ScrollArea>
        )}
      </QueryResult>
    </Panel>
  );
}

function ClassifiedChange({ change, before, after, differences, policy = [], level, suggestion }: ChangeSource) {
  return (
    <>
      <table className="verdict-table small">
        <thead>
          <tr>
            {dimensions.map((dimension) => (
              <th key={dimension}>{capitalize(dimension)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          <VerdictRows classification={change} />
          {change.strict && <VerdictRows classification={change.strict} heading="Under strict rules" />}
        </tbody>
      </table>
      {(level || policy.length > 0) && (
        <p className="change-note small">
          <strong>Policy</strong>
          {policy.map(({ name, location }) => (
            <Badge key={location} title={location}>
              {name}
            </Badge>
          ))}
          {level && (
            <Badge tone={levelTones[level.name]} title={level.location}>
              level: {level.name}
            </Badge>
          )}
        </p>
      )}
      {suggestion && (
        <p className="change-note small">
          <strong>Compatible form</strong> <InlineMarkdown text={`${capitalize(suggestion)}.`} />
        </p>
      )}
      {differences ? (
        differences.map((difference) => <Difference key={difference.paths[0]} {...difference} />)
      ) : before || after ? (
        <SourceDiff before={before} after={after} />
      ) : (
        <p className="padded">
          <InlineMarkdown text={capitalize(change.description)} />
        </p>
      )}
    </>
  );
}

function Difference({ paths, before, after }: DifferenceSource) {
  return (
    <div className="difference">
      <p className="change-note small">
        {paths.map((path) => (
          <code key={path}>{path}</code>
        ))}
      </p>
      {(before || after) && <SourceDiff before={before} after={after} />}
    </div>
  );
}

function VerdictRows({ classification, heading }: { classification: Judgement; heading?: string }) {
  return (
    <>
      <tr>
        {dimensions.map((dimension) => (
          <td key={dimension}>
            <VerdictBadge verdict={classification[dimension]} />
          </td>
        ))}
      </tr>
      <tr>
        <td className="muted" colSpan={dimensions.length} title={`Rule: ${classification.rule}`}>
          {heading && <strong>{heading}. </strong>}
          <InlineMarkdown text={classification.because} />
        </td>
      </tr>
    </>
  );
}
