import { ChevronDown, GitCommitHorizontal } from "lucide-react";
import { useState } from "react";
import { useApiQuery } from "../api/hooks";
import type { Revision, RevisionRef } from "../api/schema";
import { type Option, CommandPalette } from "../design/CommandPalette";
import { Byline, getRevisionTitle } from "../domain/changes";
import { hasModel, NoModelBadge, RefBadges } from "../domain/revisions";

export const createRevisionOption = (revision: Revision, onSelect: () => void, query?: string): Option => ({
  key: revision.id,
  onSelect,
  content: (
    <>
      <GitCommitHorizontal size={15} data-tone="gray" />
      <span className="truncate">{getRevisionTitle(revision)}</span>
      <RefBadges revision={revision} query={query} />
      {!hasModel(revision) && <NoModelBadge revision={revision} />}
      <span className="grow" />
      <Byline revision={revision} />
    </>
  ),
});

export function RevisionPicker(props: {
  label: string;
  value: RevisionRef | undefined;
  /** Whether a revision that does not compile or exceeds a limit can be selected. It is listed in either case. */
  allowNoModel?: boolean;
  onSelect: (id: string) => void;
}) {
  const { label, value, allowNoModel, onSelect } = props;
  const [text, setText] = useState<string>();
  const params = text === undefined ? undefined : { q: text.trim(), all: true, limit: 50 };
  const revisions = useApiQuery("revisions", params, { keepPrevious: true });
  const options = (revisions.data?.items ?? []).map((revision) => ({
    ...createRevisionOption(revision, () => onSelect(revision.id), text),
    disabled: !allowNoModel && !hasModel(revision),
  }));
  return (
    <>
      <button type="button" className="button picker" title={value?.subject} onClick={() => setText("")}>
        <span className="muted">{label}</span>
        <span className="truncate">{value?.name}</span>
        <ChevronDown size={13} data-tone="gray" />
      </button>
      {text !== undefined && (
        <CommandPalette
          label="Find a revision by tag, commit, author or subject"
          text={text}
          onTextChange={setText}
          options={options}
          queries={[revisions]}
          onClose={() => setText(undefined)}
        />
      )}
    </>
  );
}
