import type { Revision } from "../../api/schema";

/** The lanes of one row of a commit graph, numbered from the left. */
export interface LaneRow {
  commitLane: number;
  /** Lanes from the rows above that end at this commit. */
  incoming: number[];
  /** Lanes from this commit to its parents. */
  outgoing: number[];
  passing: number[];
}

/** Assigns lanes to revisions, which must be ordered children first. */
export function assignLanes(revisions: Pick<Revision, "id" | "parents">[]): LaneRow[] {
  // lanes[i] is the id of the next revision in lane i, or undefined if the lane is free.
  const lanes: (string | undefined)[] = [];
  const findLanes = (predicate: (id: string | undefined) => boolean) =>
    lanes.flatMap((id, lane) => (predicate(id) ? [lane] : []));
  const findFreeLane = () => findLanes((id) => id === undefined)[0] ?? lanes.length;
  return revisions.map(({ id, parents }) => {
    const incoming = findLanes((targetId) => targetId === id);
    const passing = findLanes((targetId) => targetId !== undefined && targetId !== id);
    const commitLane = incoming[0] ?? findFreeLane();
    for (const lane of incoming) lanes[lane] = undefined;
    const outgoing = parents.map((parent, index) => {
      const lane = index === 0 ? commitLane : lanes.includes(parent) ? lanes.indexOf(parent) : findFreeLane();
      lanes[lane] = parent;
      return lane;
    });
    return { commitLane, incoming, outgoing, passing };
  });
}
