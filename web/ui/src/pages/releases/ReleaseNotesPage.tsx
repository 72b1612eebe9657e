import { ArrowRight, Tag } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery } from "../../api/hooks";
import type { System } from "../../api/schema";
import { Notice, QueryResult, ScrollArea } from "../../design/containers";
import { TipWarning } from "../../domain/TipWarning";
import { DownloadLink } from "../../export/DownloadLink";
import { useReleases } from "../../pickers/refs";
import { RevisionPicker } from "../../pickers/RevisionPicker";
import { useView } from "../../shell/view";
import { NoGraphNotice } from "../NoGraphNotice";
import { ReleaseDocument } from "./ReleaseDocument";
import { ReleaseList } from "./ReleaseList";

export function ReleaseNotesPage({ system }: { system: System }) {
  return system.latest ? <ReleaseNotes latestId={system.latest.id} /> : <NoGraphNotice />;
}

/** Returns the revision that id resolves to, under displayName, because a revision may have several tags. */
function useNamedRevision(id: string | undefined, displayName: string | undefined) {
  const revision = useApiQuery("revision", id ? { revision: id } : undefined).data;
  return revision && { ...revision, name: displayName ?? revision.name };
}

function ReleaseNotes({ latestId }: { latestId: string }) {
  const view = useView();
  const releases = useReleases();
  const params = { from: view.get("from"), to: view.get("to"), rules: view.rules };
  const hasNoRelease = !params.from && releases.data?.total === 0;
  const query = useApiQuery("release-notes", releases.isPending || hasNoRelease ? undefined : params);
  const notes = query.data;
  const from = useNamedRevision(params.from ?? notes?.from, notes?.from);
  const to = useNamedRevision(params.to ?? latestId, notes?.to);
  return (
    <div className="workspace">
      {!params.to && <TipWarning />}
      <div className="release-notes">
        <ReleaseList
          scrollTarget={notes?.to}
          renderPair={({ previous, name }, label) => (
            <Link
              className="row"
              href={view.getUrl({ from: previous, to: name })}
              aria-current={previous === notes?.from && name === notes?.to}
            >
              {label}
            </Link>
          )}
        />
        <section className="panel" aria-label="Release notes">
          <header>
            <RevisionPicker label="From" value={from} onSelect={(id) => view.set({ from: id })} />
            <ArrowRight size={14} data-tone="gray" />
            <RevisionPicker
              label="To"
              value={to}
              onSelect={(id) => view.set({ from: params.from ?? notes?.from, to: id })}
            />
            <span className="grow" />
            {notes && from && to && (
              <>
                <Link className="button subtle" href={view.getPageUrl("impact", { from: from.id, to: to.id })}>
                  Open impact
                </Link>
                <DownloadLink label="Markdown" endpoint="release-notes.md" params={params} extension="md" />
              </>
            )}
          </header>
          {hasNoRelease ? (
            <Notice icon={Tag} tone="accent" title="There is no release to start from">
              <p>Choose a revision under From, or tag a commit with a version such as v1.0.0 and ingest again.</p>
            </Notice>
          ) : (
            <QueryResult query={query}>
              {(loaded) => (
                <ScrollArea key={`${loaded.from} ${loaded.to}`}>
                  <ReleaseDocument notes={loaded} pair={{ from: from?.id ?? loaded.from, to: to?.id ?? loaded.to }} />
                </ScrollArea>
              )}
            </QueryResult>
          )}
        </section>
      </div>
    </div>
  );
}
