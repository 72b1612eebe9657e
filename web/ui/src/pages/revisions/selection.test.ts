import { expect, test } from "vitest";
import { toggleRevision } from "./selection";

const createRevision = (ordinal: number) => ({ id: `r${ordinal}`, ordinal });

test.each([
  { selected: [], toggled: 5, expected: { to: "r5" } },
  { selected: [9], toggled: 5, expected: { from: "r5", to: "r9" } },
  { selected: [5], toggled: 9, expected: { from: "r5", to: "r9" } },
  { selected: [5, 9], toggled: 9, expected: { to: "r5" } },
  { selected: [5, 9], toggled: 8, expected: { from: "r5", to: "r8" } },
  { selected: [5, 9], toggled: 1, expected: { from: "r1", to: "r9" } },
  { selected: [5], toggled: 5, expected: {} },
])("toggleRevision of $toggled with $selected selected", ({ selected, toggled, expected }) => {
  expect(toggleRevision(selected.map(createRevision), createRevision(toggled))).toEqual(expected);
});
