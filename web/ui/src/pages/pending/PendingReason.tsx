import { CircleDashed } from "lucide-react";
import { Fragment } from "react";
import { Link } from "wouter";
import { type Params, useApiQuery } from "../../api/hooks";
import type { PendingScenario, RevisionRef } from "../../api/schema";
import { Notice, Panel, QueryResult, ScrollArea } from "../../design/containers";
import { capitalize } from "../../design/format";
import { Byline, getRevisionTitle } from "../../domain/changes";
import { Hops } from "../../domain/Hops";
import { InlineMarkdown } from "../../domain/nodes";
import { readView, useView } from "../../shell/view";

/** Shows why one scenario is pending, and since when. The list omits paths, so this requests the scenario again. */
export function PendingReason({ scope, scenarioId }: { scope: Params<"pending">; scenarioId: string | undefined }) {
  const matches = useApiQuery("pending", scenarioId ? { ...scope, q: scenarioId } : undefined);
  return (
    <Panel title="Why it is pending" note="By the strict rules">
      {scenarioId && (
        <QueryResult query={matches}>
          {({ items }) => {
            const item = items.find(({ scenario }) => scenario === scenarioId);
            return item ? (
              <ScrollArea>
                <ReasonDetails item={item} />
              </ScrollArea>
            ) : (
              <Notice icon={CircleDashed} title="The selected scenario is not in this list" />
            );
          }}
        </QueryResult>
      )}
    </Panel>
  );
}

function ReasonDetails({ item }: { item: PendingScenario }) {
  const { revision, last_run, hops } = item;
  // Pending scenarios are selected by the strict rules, and another rule set may not have the change.
  const strictView = readView(`/s/${encodeURIComponent(useView().system)}`, "");
  return (
    <dl className="padded pending-reason">
      <dt>Scenario</dt>
      <dd>
        <strong>
          {item.scenario.split(/(?<=\/)/).map((segment, index) => (
            <Fragment key={index}>
              {segment}
              <wbr />
            </Fragment>
          ))}
        </strong>
      </dd>
      <dt>Reason</dt>
      <dd>
        <InlineMarkdown text={capitalize(item.description)} />
      </dd>
      {revision && (
        <>
          <dt>Pending since</dt>
          <RevisionLink
            revision={revision}
            href={strictView.getPageUrl("impact", { from: item.base, to: revision.id, change: item.change })}
          />
        </>
      )}
      {last_run && (
        <>
          <dt>
            {revision ? "Last passed" : "Last run"}, by {item.implementation}
          </dt>
          <RevisionLink revision={last_run} href={strictView.getPageUrl("revisions", { to: last_run.id })} />
        </>
      )}
      {hops && (
        <>
          <dt>Path from the change</dt>
          <dd>
            <Hops hops={hops} revision={revision?.id} />
          </dd>
        </>
      )}
    </dl>
  );
}

function RevisionLink({ revision, href }: { revision: RevisionRef; href: string }) {
  return (
    <dd className="stack">
      <Link className="link" href={href}>
        <strong>{getRevisionTitle(revision)}</strong> <code>{revision.name}</code>
      </Link>
      <Byline revision={revision} />
    </dd>
  );
}
