import type { Revision } from "../../api/schema";

type Commit = Pick<Revision, "id" | "parents">;

/**
 * Returns a chain of revisions through anchor, oldest first: its first-parent ancestors, then its descendants up to tip.
 * If tip is not a descendant, the chain ends at the newest one. revisions are newest first.
 */
export function findChain<T extends Commit>(revisions: T[], anchor: string, tip: string | undefined): T[] {
  const byId = new Map(revisions.map((revision) => [revision.id, revision]));
  const parentLinks = revisions.flatMap(({ id, parents }) => parents.map((parent) => ({ id, parent })));
  const children = Map.groupBy(parentLinks, ({ parent }) => parent);
  const descendants = new Set([anchor]);
  for (const id of descendants) for (const child of children.get(id) ?? []) descendants.add(child.id);
  const chain: T[] = [];
  let revision = tip && descendants.has(tip) ? byId.get(tip) : revisions.find(({ id }) => descendants.has(id));
  while (revision) {
    chain.push(revision);
    revision = byId.get(revision.parents.find((id) => descendants.has(id)) ?? revision.parents[0] ?? "");
  }
  return chain.toReversed();
}
