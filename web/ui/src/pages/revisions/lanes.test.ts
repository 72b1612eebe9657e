import { expect, test } from "vitest";
import { assignLanes } from "./lanes";

/** Assigns lanes to a history that maps each revision id to its parents, children first. */
const assignLanesTo = (history: Record<string, string[]>) =>
  assignLanes(Object.entries(history).map(([id, parents]) => ({ id, parents })));

test("a linear history uses one lane", () => {
  expect(assignLanesTo({ child: ["root"], root: [] })).toEqual([
    { commitLane: 0, incoming: [], outgoing: [0], passing: [] },
    { commitLane: 0, incoming: [0], outgoing: [], passing: [] },
  ]);
});

test("a merge opens a lane, which ends at the merge base", () => {
  expect(assignLanesTo({ merge: ["main", "topic"], topic: ["base"], main: ["base"], base: [] })).toEqual([
    { commitLane: 0, incoming: [], outgoing: [0, 1], passing: [] },
    { commitLane: 1, incoming: [1], outgoing: [1], passing: [0] },
    { commitLane: 0, incoming: [0], outgoing: [0], passing: [1] },
    { commitLane: 0, incoming: [0, 1], outgoing: [], passing: [] },
  ]);
});

test("a second parent joins the lane that already leads to it", () => {
  const rows = assignLanesTo({ tip: ["base"], merge: ["other", "base"] });
  expect(rows[1]).toEqual({ commitLane: 1, incoming: [], outgoing: [1, 0], passing: [0] });
});

test("a freed lane is reused", () => {
  const rows = assignLanesTo({ first: ["base"], second: ["base"], base: ["root"], third: ["root"], root: [] });
  expect(rows.map((row) => row.commitLane)).toEqual([0, 1, 0, 1, 0]);
});
