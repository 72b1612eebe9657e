import type { Rect } from "@xyflow/react";
import type { PictureEdge, PictureNode } from "../api/schema";
import { arrangeColumns, type Box, type ColumnOptions, labelHeight, type MeasuredNode } from "./columns";
import { buildForest } from "./forest";
import { fonts, measureEdgeLabel, formatNodeLabel, measureTag, measureText } from "./labels";
import { getEdgeId, type Scene } from "./scene";
import { computeFitZoom, minReadableZoom, type Size } from "./viewport";
import { selectVisibleEdges } from "./visibleEdges";

export interface LayoutNode extends Rect {
  node: PictureNode;
  /** The rows of an expanded domain or component. */
  members: PictureNode[];
  /** The node's level and parent in the spanning forest. */
  level: number;
  parentId: string | undefined;
  /** Whether the node is indented below its parent, instead of being in the next column. */
  isIndented: boolean;
  /** The width of the widest edge label beside the node's column. */
  columnLabelWidth: number;
}

export interface LayoutEdge {
  edge: PictureEdge;
  /** Whether the dependent is the parent, as among the dependencies of an origin. */
  isToParent: boolean;
  /** The vertical offset at which the line meets the child, which separates two lines. */
  portOffset: number;
}

export interface Layout {
  nodes: Map<string, LayoutNode>;
  edges: Map<string, LayoutEdge>;
}

export const nodeHeight = 36;
export const textInset = { left: 29, right: 8 };
const memberHeight = 22;
const memberInset = 5;

function measureNodeWidth(node: PictureNode) {
  const { title, caption } = formatNodeLabel(node);
  const text = Math.max(measureText(title, fonts.title), node.group ? 0 : measureText(caption, fonts.caption));
  return text + textInset.left + textInset.right;
}

/** Returns the bounding box of rects. */
export function computeBounds(rects: Rect[]): Rect {
  const x = Math.min(...rects.map((rect) => rect.x));
  const y = Math.min(...rects.map((rect) => rect.y));
  const right = Math.max(...rects.map((rect) => rect.x + rect.width));
  const bottom = Math.max(...rects.map((rect) => rect.y + rect.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** Returns the node followed by its members, each positioned as a row inside it. */
export const expandMembers = (positioned: LayoutNode): LayoutNode[] => [
  positioned,
  ...positioned.members.map((node, row) => ({
    ...positioned,
    node,
    members: [],
    x: positioned.x + memberInset,
    y: positioned.y + nodeHeight + row * memberHeight,
    width: positioned.width - 2 * memberInset,
    height: memberHeight,
  })),
];

/** Returns the size of a node's box, including its member rows. Each row has room for a tag in any revision. */
function measureNode(node: PictureNode, members: PictureNode[]) {
  const width = Math.max(
    measureNodeWidth(node),
    ...members.map((member) => measureNodeWidth(member) + measureTag("changed") + 2 * memberInset),
  );
  return { width, height: nodeHeight + (members.length > 0 ? members.length * memberHeight + memberInset : 0) };
}

/** Returns the bounding box of a layout's nodes. Its edges are within that box. */
export const computeExtent = (layout: Layout) => computeBounds([...layout.nodes.values()]);

/** The limits on a node's width, in order of preference. Longer labels are truncated. */
const nodeWidthLimits = [300, 230, 195, 170, 150, 130];
const maxColumnsPerSide = 6;
const compactSpacing = { rowGap: 7, curveWidth: 32 };

/** Lists the column options for nodes in order of preference: wider nodes first, then more columns. */
function listColumnOptions(nodes: MeasuredNode[]): ColumnOptions[] {
  const listColumnCounts = (sign: number) => {
    const count = Math.min(Math.max(0, ...nodes.map(({ tree }) => sign * tree.level)), maxColumnsPerSide);
    return Array.from({ length: Math.max(count, 1) }, (_, index) => count - index);
  };
  return nodeWidthLimits.flatMap((maxNodeWidth) =>
    listColumnCounts(1).flatMap((lastLevel) =>
      listColumnCounts(-1).map((count) => ({ firstLevel: -count, lastLevel, maxNodeWidth, ...compactSpacing })),
    ),
  );
}

/** Returns the preferred arrangement that fits size at a readable zoom, or else the shortest one that fits its width. */
function fitColumns(nodes: MeasuredNode[], size: Size): Box[] {
  const [best] = listColumnOptions(nodes)
    .map((options) => {
      const bounds = computeBounds(arrangeColumns(nodes, options));
      const widthZoom = Math.min(computeFitZoom({ ...bounds, height: 0 }, size), minReadableZoom);
      return { options, widthZoom, zoom: Math.min(computeFitZoom(bounds, size), minReadableZoom) };
    })
    .toSorted((a, b) => b.widthZoom - a.widthZoom || b.zoom - a.zoom);
  if (!best) return [];
  // Spare room goes to the gaps, as long as the zoom does not have to go below 1.
  let { options } = best;
  for (const spacing of [{ curveWidth: 56 }, { curveWidth: 90 }, { rowGap: 12 }, { rowGap: 20 }]) {
    const { width, height } = computeBounds(arrangeColumns(nodes, { ...options, ...spacing }));
    const content = spacing.rowGap ? { width: 0, height } : { width, height: 0 };
    if (computeFitZoom(content, size) >= 1) options = { ...options, ...spacing };
  }
  return arrangeColumns(nodes, options);
}

/**
 * Lays out scene for a canvas of this size. Each node has the edge to its parent in a spanning forest, and at most one
 * more from the parent's column, so that no line crosses a column or another line.
 */
export function computeLayout(scene: Scene, size: Size): Layout {
  const visibleEdges = selectVisibleEdges(scene);
  const forest = buildForest(scene, visibleEdges);
  const levels = new Map(forest.map(({ node, level }) => [node.id, level]));
  const childEdges = new Map(
    forest.map(({ node, level, parent, edge }) => {
      const [childEnd, parentEnd] =
        level < 0 ? (["dependency", "dependent"] as const) : (["dependent", "dependency"] as const);
      const secondEdge = visibleEdges.find(
        (other) => other !== edge && other[childEnd] === node.id && levels.get(other[parentEnd]) === parent?.level,
      );
      return [node.id, edge ? [edge, secondEdge ?? []].flat() : []];
    }),
  );
  const measured = forest.map((tree) => ({
    tree,
    labelWidth: Math.max(0, ...(childEdges.get(tree.node.id) ?? []).map(measureEdgeLabel)),
    ...measureNode(tree.node, tree.members),
  }));
  const boxes = fitColumns(measured, size);
  const layout: Layout = { nodes: new Map(), edges: new Map() };
  for (const { tree, column, indent, x, y, width, height } of boxes) {
    const { node, members, level, parent } = tree;
    const labelWidths = boxes.filter((box) => box.column === column && box.indent === 0).map((box) => box.labelWidth);
    const columnLabelWidth = Math.max(0, ...labelWidths);
    layout.nodes.set(node.id, {
      node,
      members,
      x,
      y,
      width,
      height,
      level,
      parentId: parent?.node.id,
      isIndented: indent > 0,
      columnLabelWidth,
    });
  }
  const getY = (id: string) => layout.nodes.get(id)?.y ?? 0;
  const crosses = (a: PictureEdge, b: PictureEdge) =>
    levels.get(a.dependent) === levels.get(b.dependent) &&
    (getY(a.dependent) - getY(b.dependent)) * (getY(a.dependency) - getY(b.dependency)) < 0;
  const rendered = forest.flatMap(({ edge }) => edge ?? []);
  for (const { tree, indent } of boxes) {
    const edges =
      childEdges
        .get(tree.node.id)
        ?.filter((edge) => edge === tree.edge || (indent === 0 && !rendered.some((other) => crosses(edge, other)))) ??
      [];
    rendered.push(...edges);
    const parentEnd = tree.level < 0 ? "dependent" : "dependency";
    for (const [index, edge] of edges.toSorted((a, b) => getY(a[parentEnd]) - getY(b[parentEnd])).entries()) {
      const portOffset = (index - (edges.length - 1) / 2) * (labelHeight + 2);
      layout.edges.set(getEdgeId(edge), { edge, isToParent: tree.level < 0, portOffset });
    }
  }
  return layout;
}
