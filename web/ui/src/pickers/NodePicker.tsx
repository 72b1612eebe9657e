import type { LucideIcon } from "lucide-react";
import { useState } from "react";
import { useApiQuery } from "../api/hooks";
import type { Node, SearchHit } from "../api/schema";
import { type Option, CommandPalette } from "../design/CommandPalette";
import type { Kind } from "../domain/kinds";
import { StatusBadge, NodeName } from "../domain/nodes";

export const createHitOption = ({ node, present }: SearchHit, onSelect: () => void): Option => ({
  key: node.id,
  onSelect,
  content: (
    <>
      <NodeName node={node} />
      {!present && <StatusBadge mark="removed" />}
      <span className="align-end muted small">{node.kind}</span>
    </>
  ),
});

interface Props {
  icon: LucideIcon;
  label: string;
  value?: Node;
  revision: string | undefined;
  kinds?: Kind[];
  onSelect: (node: Node) => void;
}

/** A button that opens a search among the nodes of one revision. */
export function NodePicker({ icon: Icon, label, value, revision, kinds, onSelect }: Props) {
  const [text, setText] = useState<string>();
  const q = text?.trim();
  const hits = useApiQuery("search", q ? { q, revision, kind: kinds, limit: 30 } : undefined, { keepPrevious: true });
  return (
    <>
      <button type="button" className="button picker" title={label} onClick={() => setText("")}>
        {value ? (
          <NodeName node={value} />
        ) : (
          <>
            <Icon size={14} />
            {label}
          </>
        )}
      </button>
      {text !== undefined && (
        <CommandPalette
          label={label}
          text={text}
          onTextChange={setText}
          options={(hits.data?.items ?? [])
            .filter((hit) => hit.present)
            .map((hit) => createHitOption(hit, () => onSelect(hit.node)))}
          queries={[hits]}
          onClose={() => setText(undefined)}
        />
      )}
    </>
  );
}
