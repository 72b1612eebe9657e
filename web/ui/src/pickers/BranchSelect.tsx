import { Select } from "../design/controls";
import { useView } from "../shell/view";
import { useRefs } from "./refs";

/** Selects the branch whose history a page shows. Hidden if there are fewer than two branches. */
export function BranchSelect({ emptyLabel }: { emptyLabel: string }) {
  const view = useView();
  const branches = useRefs().data?.items.filter((ref) => ref.kind === "branch") ?? [];
  return (
    branches.length > 1 && (
      <Select
        label="Branch"
        value={view.get("branch") ?? ""}
        // An unqualified name would resolve to a tag of the same name.
        options={[
          { value: "", label: emptyLabel },
          ...branches.map(({ name }) => ({ value: `heads/${name}`, label: name })),
        ]}
        onChange={(branch) => view.set({ branch })}
      />
    )
  );
}
