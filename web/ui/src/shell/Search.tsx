import { SearchIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useApiQuery } from "../api/hooks";
import { useOrganizationQuery } from "../api/organization";
import { CommandPalette, type Option } from "../design/CommandPalette";
import { Badge } from "../design/controls";
import { formatCount } from "../design/format";
import { createHitOption } from "../pickers/NodePicker";
import { createRevisionOption } from "../pickers/RevisionPicker";
import { ChangeSummary } from "../domain/changes";
import { useView } from "./view";

const initialLimits = { node: 5, change: 4, revision: 4 };
const pageSize = 30;

/** Searches every system. The matches of system come first, and only its revisions are listed. */
export function Search({ system }: { system: string | undefined }) {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function openOnShortcut(event: KeyboardEvent) {
      const typing = event.target instanceof HTMLInputElement;
      if ((event.key === "k" && (event.metaKey || event.ctrlKey)) || (event.key === "/" && !typing)) {
        event.preventDefault();
        setOpen(true);
      }
    }
    addEventListener("keydown", openOnShortcut);
    return () => removeEventListener("keydown", openOnShortcut);
  }, []);
  return (
    <>
      <button
        type="button"
        className="field search inline muted"
        aria-label="Search"
        aria-keyshortcuts="/"
        onClick={() => setOpen(true)}
      >
        <SearchIcon size={14} />
        <span className="grow">Search</span>
        <kbd aria-hidden>/</kbd>
      </button>
      {open && <SearchDialog system={system} onClose={() => setOpen(false)} />}
    </>
  );
}

function SearchDialog({ system, onClose }: { system: string | undefined; onClose: () => void }) {
  const view = useView();
  const [text, setText] = useState("");
  const [limits, setLimits] = useState(initialLimits);
  const q = text.trim();
  const getParams = (limit: number) => (q ? { q, limit, prefer: system } : undefined);
  const changeParams = getParams(limits.change);
  const nodes = useOrganizationQuery("search", getParams(limits.node));
  const changes = useOrganizationQuery("search/changes", changeParams && { ...changeParams, rules: view.rules });
  const revisionParams = system ? { q, all: true, limit: limits.revision } : undefined;
  const revisions = useApiQuery("revisions", revisionParams, { keepPrevious: true });

  /** Returns the options for page, and one that loads more. Keys are indexes, so the first loaded option replaces it. */
  function createSection<T>(
    name: keyof typeof limits,
    page: { items: T[]; total: number } | undefined,
    isExact: (item: T) => boolean | undefined,
    createOption: (item: T) => Omit<Option, "key">,
  ) {
    const { items = [], total = 0 } = page ?? {};
    const options = items.map(createOption);
    if (total > items.length) {
      options.push({
        content: <span className="muted small">{formatCount(total - items.length, `more ${name}`)}…</span>,
        keepsOpen: true,
        onSelect: () => setLimits({ ...limits, [name]: items.length + pageSize }),
      });
    }
    return {
      hasExactMatch: items.some(isExact),
      options: options.map((option, index) => ({ ...option, key: `${name} ${index}` })),
    };
  }

  const addSystem = (name: string, option: Omit<Option, "key">) => ({
    ...option,
    content: (
      <>
        {option.content}
        {name !== system && <Badge tone="accent">{name}</Badge>}
      </>
    ),
  });
  const sections = [
    createSection(
      "node",
      nodes.data,
      (hit) => hit.exact,
      (hit) =>
        addSystem(
          hit.system,
          createHitOption(hit, () => navigate(view.getSystemUrl(hit.system, "node", { id: hit.node.id }))),
        ),
    ),
    createSection(
      "change",
      changes.data,
      (hit) => hit.exact,
      ({ system: name, change, revision, removed_member: member }) => {
        const description = member ? `${change.description}, with \`${member}\`` : change.description;
        return addSystem(name, {
          content: <ChangeSummary change={{ ...change, description }} revision={revision} />,
          onSelect: () => navigate(view.getSystemUrl(name, "impact", { to: revision.id, change: change.id })),
        });
      },
    ),
    createSection(
      "revision",
      revisions.data,
      ({ name, tags, labels, branches }) => [name, ...tags, ...labels, ...branches].includes(q),
      (revision) => createRevisionOption(revision, () => navigate(view.getPageUrl("impact", { to: revision.id }))),
    ),
  ];
  const unsearched = new Set([nodes, changes].flatMap(({ data }) => data?.unreadable ?? []).map((item) => item.system));
  return (
    <CommandPalette
      label="Search the constructs, scenarios, artifacts and changes of every system"
      text={text}
      onTextChange={(typed) => {
        setText(typed);
        setLimits(initialLimits);
      }}
      options={sections
        .toSorted((a, b) => Number(b.hasExactMatch) - Number(a.hasExactMatch))
        .flatMap(({ options }) => options)}
      queries={[nodes, changes, revisions]}
      note={unsearched.size > 0 ? `Could not search ${[...unsearched].join(", ")}` : undefined}
      onClose={onClose}
    />
  );
}
