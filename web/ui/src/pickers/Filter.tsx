import { useView } from "../shell/view";

/** A text field that keeps its text in the URL. */
export function Filter({ label, name = "q" }: { label: string; name?: string }) {
  const view = useView();
  return (
    <input
      className="field filter"
      type="search"
      aria-label={label}
      placeholder={label}
      value={view.get(name) ?? ""}
      onChange={(event) => view.replace({ [name]: event.target.value })}
    />
  );
}
