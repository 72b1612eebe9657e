import type { NodeDetail } from "../api/schema";
import { SegmentedControl } from "../design/controls";
import { Panel, ScrollArea } from "../design/containers";
import { useView } from "../shell/view";
import { LocationLabel } from "./nodes";
import { Source } from "./Source";

const forms = [
  { value: "source", label: "Source" },
  { value: "compiled", label: "Compiled" },
] as const;

export function Definition({ detail: { source, compiled } }: { detail: NodeDetail }) {
  const view = useView();
  const form = view.getOneOf("form", ["compiled"]) ?? "source";
  if (!source && !compiled) return null;
  return (
    <Panel
      title="Definition"
      note={<LocationLabel location={source} />}
      actions={
        source &&
        compiled && (
          <SegmentedControl label="Form" options={forms} value={form} onChange={(next) => view.set({ form: next })} />
        )
      }
    >
      <ScrollArea>
        <Source
          snippet={source && (form === "source" || !compiled) ? source : { first_line: 1, text: compiled ?? "" }}
        />
      </ScrollArea>
    </Panel>
  );
}
