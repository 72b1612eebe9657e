import { useApiQuery } from "../../api/hooks";
import type { Revision } from "../../api/schema";
import { useView } from "../../shell/view";

type OrderedRevision = Pick<Revision, "id" | "ordinal">;

/** Returns the revisions that from and to name in the URL, whether or not they are among those listed. */
export function useSelectedRevisions(listed: Revision[] = []) {
  return [useRevisionParameter("from", listed), useRevisionParameter("to", listed)].flatMap((found) => found ?? []);
}

function useRevisionParameter(name: "from" | "to", listed: Revision[]) {
  const view = useView();
  const revision = view.get(name);
  const { data } = useApiQuery("revision", revision ? { revision, rules: view.rules } : undefined);
  return listed.find(({ id }) => id === revision) ?? data;
}

/** Returns the older and the newer revision after toggling one. A third selection replaces the nearer of the two. */
export function toggleRevision(selected: OrderedRevision[], toggled: OrderedRevision) {
  const others = selected.filter(({ id }) => id !== toggled.id);
  const getDistance = ({ ordinal }: OrderedRevision) => Math.abs(ordinal - toggled.ordinal);
  const farthest = others.toSorted((a, b) => getDistance(b) - getDistance(a)).slice(0, 1);
  const next = others.length < selected.length ? others : [...farthest, toggled];
  const [to, from] = next.toSorted((a, b) => b.ordinal - a.ordinal);
  return { from: from?.id, to: to?.id };
}
