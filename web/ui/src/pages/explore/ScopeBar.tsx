import { ArrowRight, ChevronRight, Crosshair, LayoutGrid, ListFilter, Route, X } from "lucide-react";
import { Link } from "wouter";
import { IconButton, Menu, SegmentedControl, Select } from "../../design/controls";
import { formatCount } from "../../design/format";
import { NodePicker } from "../../pickers/NodePicker";
import { toggleValue, useView, type View } from "../../shell/view";
import { listedKinds, parseNodeId } from "../../domain/kinds";
import { KindIcon } from "../../domain/nodes";

const directions = [
  { value: "dependencies", label: "Dependencies", hint: "Nodes that the focus depends on" },
  { value: "both", label: "Both" },
  { value: "dependents", label: "Dependents", hint: "Nodes that depend on the focus" },
] as const;
const depths = ["1", "2", "3", "4", "6"];

/** Reads the explorer's parameters from the URL. */
export const readScope = (view: View) => ({
  focus: view.get("focus"),
  target: view.get("focus") && view.get("target"),
  direction: view.getOneOf("direction", ["dependencies", "dependents"]) ?? ("both" as const),
  depth: view.getOneOf("depth", depths) ?? "1",
  kind: view.getAll("kind"),
});

/** Returns the URL state that centers the explorer on focus, or shows the entire system if it is undefined. */
export const createFocusState = (focus: string | undefined) => ({
  focus,
  target: undefined,
  open: undefined,
  selected: undefined,
});

export function ScopeBar() {
  const view = useView();
  const revision = view.get("revision");
  const { focus, target, direction, depth, kind } = readScope(view);
  return (
    <div className="toolbar">
      <h1 className="visually-hidden">Explorer</h1>
      <Link className="button subtle" href={view.getUrl({ ...createFocusState(undefined), expand: undefined })}>
        <LayoutGrid size={14} />
        Entire system
      </Link>
      <ChevronRight size={14} data-tone="gray" />
      <NodePicker
        icon={Crosshair}
        label="Focus on"
        value={focus ? parseNodeId(focus) : undefined}
        revision={revision}
        onSelect={(node) => view.set(createFocusState(node.id))}
      />
      {target && <ArrowRight size={14} data-tone="gray" />}
      {focus && (
        <NodePicker
          icon={Route}
          label="Trace to"
          value={target ? parseNodeId(target) : undefined}
          revision={revision}
          onSelect={(node) => view.set({ target: node.id, selected: undefined })}
        />
      )}
      {target && <IconButton icon={X} label="End the trace" onClick={() => view.set({ target: undefined })} />}
      <span className="grow" />
      {focus && !target && (
        <>
          <SegmentedControl
            label="Direction"
            options={directions}
            value={direction}
            onChange={(next) => view.set({ direction: next })}
          />
          <Select
            label="Depth"
            options={depths.map((value) => ({ value, label: formatCount(Number(value), "hop") }))}
            value={depth}
            onChange={(next) => view.set({ depth: next })}
          />
        </>
      )}
      {!target && (
        <Menu icon={ListFilter} label={kind.length > 0 ? formatCount(kind.length, "kind") : "All kinds"}>
          {listedKinds.map((option) => (
            <label key={option}>
              <input
                type="checkbox"
                checked={kind.includes(option)}
                onChange={() => view.set({ kind: toggleValue(kind, option) })}
              />
              <KindIcon kind={option} />
              {option}
            </label>
          ))}
        </Menu>
      )}
    </div>
  );
}
