import { expect, test } from "vitest";
import { findChain } from "./timeline";

const revisions = Object.entries({
  open: ["main"],
  tip: ["merge"],
  merge: ["main", "side2"],
  side2: ["side1"],
  main: ["root"],
  side1: ["root"],
  root: [],
}).map(([id, parents]) => ({ id, parents }));

test.each([
  ["root", "root main merge tip"],
  ["tip", "root main merge tip"],
  ["side1", "root side1 side2 merge tip"],
  ["open", "root main open"],
])("findChain through %s", (anchor, expected) => {
  expect(findChain(revisions, anchor, "tip").map(({ id }) => id)).toEqual(expected.split(" "));
});
