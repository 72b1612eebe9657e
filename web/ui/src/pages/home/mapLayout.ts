import { curveBumpX, line } from "d3-shape";
import type { MapEdge, MapNode, SystemGraph } from "./systemMap";

/** Above this many systems, each node has one line. */
const maxDetailedNodes = 10;
const minColumnCapacity = 6;
const arrowLength = 6;

/**
 * Assigns each linked system to a column to the right of its dependencies. A system without dependents skips full
 * columns. Dagre cannot limit a column's length, and makes a map of 50 systems several screens tall.
 */
export function arrangeSystems({ nodes, edges }: SystemGraph) {
  const dependencies = Map.groupBy(edges, (edge) => edge.dependent);
  const dependents = Map.groupBy(edges, (edge) => edge.dependency);
  const isLinked = ({ name }: MapNode) => dependencies.has(name) || dependents.has(name);
  const linked = nodes.filter(isLinked);
  const capacity = Math.max(minColumnCapacity, Math.ceil(linked.length / 4));
  const columns: MapNode[][] = [];
  const columnIndexes = new Map<string, number>();
  const listDependencies = ({ name }: MapNode) =>
    linked.filter((other) => dependencies.get(name)?.some((edge) => edge.dependency === other.name));

  function assignColumn(node: MapNode): number {
    const assigned = columnIndexes.get(node.name);
    if (assigned !== undefined) return assigned;
    columnIndexes.set(node.name, -1); // terminates the recursion on a cycle
    let index = Math.max(-1, ...listDependencies(node).map(assignColumn)) + 1;
    while (!dependents.has(node.name) && (columns[index]?.length ?? 0) >= capacity) index++;
    (columns[index] ??= []).push(node);
    columnIndexes.set(node.name, index);
    return index;
  }
  for (const node of [...linked.filter(({ name }) => dependents.has(name)), ...linked]) assignColumn(node);

  // Sorting by the mean row of the dependencies reduces crossings. Rows are relative to a column's middle.
  const rows = new Map<MapNode, number>();
  for (const column of columns) {
    const getMeanRow = (node: MapNode) =>
      listDependencies(node).reduce((sum, other, _, all) => sum + (rows.get(other) ?? 0) / all.length, 0);
    column.sort((a, b) => getMeanRow(a) - getMeanRow(b));
    for (const [row, node] of column.entries()) rows.set(node, row - column.length / 2);
  }
  const unlinked = nodes.filter((node) => !isLinked(node));
  return { columns, edges, unlinked, isCompact: nodes.length > maxDetailedNodes };
}

export type SystemGrid = ReturnType<typeof arrangeSystems>;

const clamp = (value: number, min: number, max: number) => Math.max(min, Math.min(max, value));

/** Returns the boxes and lines of grid, with gaps between columns that adapt to availableWidth. */
export function positionSystems({ columns, edges, isCompact }: SystemGrid, availableWidth: number) {
  const size = isCompact ? { width: 132, height: 26 } : { width: 148, height: 46 };
  const rowStep = size.height + (isCompact ? 12 : 20);
  const columnStep = size.width + clamp((availableWidth - size.width) / (columns.length - 1) - size.width, 40, 130);
  const height = Math.max(0, ...columns.map((column) => column.length)) * rowStep;
  const getColumnTop = (index: number) => (height - (columns[index]?.length ?? 0) * rowStep) / 2;
  const nodes = columns.flatMap((column, index) =>
    column.map((node, row) => {
      const y = getColumnTop(index) + (row + 0.5) * rowStep;
      return { node, index, y, box: { left: index * columnStep, top: y - size.height / 2, ...size } };
    }),
  );

  function routeEdge(edge: MapEdge) {
    const [from, to] = [edge.dependency, edge.dependent].map((name) => nodes.find(({ node }) => node.name === name));
    if (!from || !to) return [];
    // An edge that closes a cycle runs from right to left, below the opposite edge.
    const direction = Math.sign(to.index - from.index) || 1;
    const offset = direction > 0 ? 0 : size.height / 4;
    const getX = (index: number, side: number) => index * columnStep + ((1 + side * direction) * size.width) / 2;
    const points: [number, number][] = [[getX(from.index, 1), from.y + offset]];
    // The line crosses each column between two of its rows.
    for (let index = from.index + direction; (to.index - index) * direction > 0; index += direction) {
      const straightY = from.y + ((to.y - from.y) * (index - from.index)) / (to.index - from.index);
      const gapY = getColumnTop(index) + Math.round((straightY - getColumnTop(index)) / rowStep) * rowStep;
      const y = gapY + clamp((straightY - gapY) / 5, -3, 3);
      points.push([getX(index, -1), y], [getX(index, 1), y]);
    }
    const [x, y] = [getX(to.index, -1), to.y + offset];
    const path = line().curve(curveBumpX)([...points, [x - direction * arrowLength, y]]) ?? "";
    return { ...edge, line: path, arrow: `M${x} ${y}l${-direction * arrowLength} -3.5v7z` };
  }
  return { nodes, edges: edges.flatMap(routeEdge), height, width: (columns.length - 1) * columnStep + size.width };
}
