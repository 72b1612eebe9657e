import { expect, test } from "vitest";
import { arrangeSystems } from "./mapLayout";

function listColumns(pairs: [dependency: string, dependent: string][]) {
  const nodes = [...new Set(pairs.flat())].map((name) => ({ name, status: "selected" as const }));
  const edges = pairs.map(([dependency, dependent]) => ({ dependency, dependent, links: [] }));
  return arrangeSystems({ nodes, edges }).columns.map((column) => column.map(({ name }) => name));
}

test("the systems of a cycle are in different columns", () => {
  expect(
    listColumns([
      ["a", "b"],
      ["b", "c"],
      ["c", "a"],
    ]),
  ).toEqual([["b"], ["c"], ["a"]]);
});

test("49 dependents of one system are spread over four columns", () => {
  const columns = listColumns(Array.from({ length: 49 }, (_, index) => ["core", `system-${index}`]));
  expect(columns.map((column) => column.length)).toEqual([1, 13, 13, 13, 10]);
});
