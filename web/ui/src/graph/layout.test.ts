import { assert, describe, expect, test } from "vitest";
import { createEdge, createNode, createScene, stubTextMeasurement } from "../testing/fixtures";
import { computeCollapsedLayout } from "./collapse";
import { computeBounds, computeExtent, computeLayout, expandMembers, type Layout } from "./layout";
import { getEdgeId } from "./scene";
import { stabilizeLayout } from "./stabilize";
import { computeFitZoom, minReadableZoom } from "./viewport";

stubTextMeasurement();

const size = { width: 1400, height: 800 };

function getBox(layout: Layout, id: string) {
  const box = layout.nodes.get(id);
  assert(box, `the layout lacks ${id}`);
  return box;
}

const [a, b, c, d] = ["type x.A", "type x.B", "type x.C", "type x.D"] as const;
const chainNodes = [a, b, c, d].map((id, depth) => createNode(id, { depth }));
const chainEdges = [createEdge(a, b), createEdge(b, c), createEdge(c, d)];

test("computeBounds encloses every rectangle", () => {
  const rects = [
    { x: -5, y: 10, width: 10, height: 10 },
    { x: 20, y: 0, width: 5, height: 5 },
  ];
  expect(computeBounds(rects)).toEqual({ x: -5, y: 0, width: 30, height: 20 });
});

describe("computeLayout", () => {
  test("puts each node to the right of its dependency", () => {
    const layout = computeLayout(createScene(chainNodes, chainEdges), size);
    for (const { dependency, dependent } of chainEdges) {
      const { x, width } = getBox(layout, dependency);
      expect(getBox(layout, dependent).x).toBeGreaterThan(x + width);
    }
  });

  test("breaks a cycle at its edge with the lowest count", () => {
    const edges = [createEdge(a, b, { count: 3 }), createEdge(b, c, { count: 2 }), createEdge(c, a)];
    const layout = computeLayout(
      createScene(
        [a, b, c].map((id) => createNode(id)),
        edges,
      ),
      size,
    );
    expect([...layout.edges.keys()]).toEqual(edges.slice(0, 2).map(getEdgeId));
  });

  test("prefers the highlighted path to a shorter one", () => {
    const nodes = [createNode(a), createNode(b, { depth: 1 }), createNode(c, { depth: 1 })];
    const path = chainEdges.slice(0, 2).map(getEdgeId);
    const layout = computeLayout(createScene(nodes, [createEdge(a, c), ...chainEdges.slice(0, 2)], path), size);
    expect([...layout.edges.keys()]).toEqual(path);
  });

  test.each([1, -1])("indents the levels that a narrow canvas has no column for, in direction %d", (sign) => {
    const ids = Array.from({ length: 9 }, (_, index) => `type x.N${index}`);
    const nodes = ids.map((id, index) => createNode(id, { depth: sign * index }));
    const edges = ids
      .slice(1)
      .map((id, index) => (sign > 0 ? createEdge(`type x.N${index}`, id) : createEdge(id, `type x.N${index}`)));
    const narrow = { width: 700, height: 500 };
    const layout = computeLayout(createScene(nodes, edges), narrow);
    expect([...layout.edges.keys()]).toEqual(edges.map(getEdgeId));
    expect(getBox(layout, "type x.N8")).toMatchObject({ isIndented: true, level: sign * 8 });
    expect(computeFitZoom(computeExtent(layout), narrow)).toBeGreaterThanOrEqual(minReadableZoom);
  });

  test("puts members inside their group's box", () => {
    const members = [a, b].map((id) => createNode(id, { group: "domain x" }));
    const layout = computeLayout(createScene([createNode("domain x"), ...members], []), size);
    const group = getBox(layout, "domain x");
    expect(expandMembers(group).map(({ node }) => node.id)).toEqual(["domain x", a, b]);
    expect(group).toMatchObject(computeBounds(expandMembers(group)));
  });
});

test("computeCollapsedLayout counts the leaves that do not fit, and keeps the highlighted one", () => {
  const leaves = Array.from({ length: 12 }, (_, index) => createNode(`scenario s${index}`, { depth: 1 }));
  const edges = leaves.map(({ id }) => createEdge(a, id));
  const short = { width: 700, height: 250 };
  const layout = computeCollapsedLayout(
    createScene([createNode(a, { origin: true }), ...leaves], edges, ["scenario s11"]),
    short,
  );
  expect(computeFitZoom(computeExtent(layout), short)).toBeGreaterThanOrEqual(minReadableZoom);
  expect([...layout.nodes.keys()]).toEqual([
    a,
    "scenario s0",
    "scenario s1",
    "scenario s2",
    "scenario s11",
    "fold scenarios",
  ]);
  expect(getBox(layout, "fold scenarios").node.count).toBe(8);
});

describe("stabilizeLayout", () => {
  const previous = computeLayout(createScene(chainNodes, chainEdges), size);

  test("keeps the positions of common nodes, and adds a node without overlap", () => {
    const added = "type x.Added";
    const scene = createScene([...chainNodes, createNode(added)], [...chainEdges, createEdge(a, added)]);
    const layout = stabilizeLayout(previous, computeLayout(scene, size), size);
    for (const [id, { x, y }] of previous.nodes) expect(getBox(layout, id)).toMatchObject({ x, y });
    expect(Math.abs(getBox(layout, added).y - getBox(layout, b).y)).toBeGreaterThan(getBox(layout, b).height);
  });

  test("returns the computed layout if few nodes are common", () => {
    const nodes = [a, "type y.E", "type y.F"].map((id) => createNode(id));
    const computed = computeLayout(createScene(nodes, []), size);
    expect(stabilizeLayout(previous, computed, size)).toBe(computed);
  });
});
