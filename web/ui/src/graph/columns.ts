import type { Rect } from "@xyflow/react";
import type { TreeNode } from "./forest";
import type { Size } from "./viewport";

/** A node of the forest with its unconstrained size, and the width of its edge labels. */
export interface MeasuredNode extends Size {
  tree: TreeNode;
  labelWidth: number;
}

export interface Box extends Rect, MeasuredNode {
  column: number;
  /** The number of levels beyond the outermost column. Such a node is indented below its parent. */
  indent: number;
}

export interface ColumnOptions {
  /** The levels of the outermost columns. */
  firstLevel: number;
  lastLevel: number;
  maxNodeWidth: number;
  rowGap: number;
  /** The width between two columns, without that of the edge labels. */
  curveWidth: number;
}

export const indentWidth = 22;
/** The height of the edge label above an indented node. */
export const labelHeight = 14;

export const getCenterY = (rect: Rect) => rect.y + rect.height / 2;
const computeMean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const getBottom = (boxes: Box[]) => Math.max(...boxes.map((box) => box.y + box.height));

/** Moves the stacked boxes down by at most slack, each toward its neighbors in reference, and keeps their order. */
function alignColumn(boxes: Box[], reference: Box[], slack: number) {
  // Isotonic regression of the offsets: a block is merged with the previous one while they would overlap.
  const blocks: { boxes: Box[]; offsets: number[] }[] = [];
  for (const box of boxes) {
    const neighbors = reference.filter(({ tree }) => tree.parent === box.tree || tree === box.tree.parent);
    const offsets = neighbors.length > 0 ? [computeMean(neighbors.map(getCenterY)) - getCenterY(box)] : [];
    let block = { boxes: [box], offsets };
    // The mean of no offsets is NaN, so a box without neighbors joins the adjacent block.
    for (let last; (last = blocks.at(-1)) && !(computeMean(last.offsets) <= computeMean(block.offsets)); blocks.pop()) {
      block = { boxes: [...last.boxes, ...block.boxes], offsets: [...last.offsets, ...block.offsets] };
    }
    blocks.push(block);
  }
  for (const block of blocks) {
    const offset = Math.max(0, Math.min(computeMean(block.offsets) || 0, slack));
    for (const box of block.boxes) box.y += offset;
  }
}

/** Positions a forest, given in preorder, with one column for each level. No column is taller than it has to be. */
export function arrangeColumns(nodes: MeasuredNode[], options: ColumnOptions): Box[] {
  const { firstLevel, lastLevel, maxNodeWidth, rowGap, curveWidth } = options;
  const boxes = nodes.map((node): Box => {
    const level = Math.max(firstLevel, Math.min(node.tree.level, lastLevel));
    return { ...node, x: 0, y: 0, column: level - firstLevel, indent: Math.abs(node.tree.level - level) };
  });
  const columns = Array.from({ length: lastLevel - firstLevel + 1 }, (_, index) =>
    boxes.filter((box) => box.column === index),
  );
  let x = 0;
  for (const [index, column] of columns.entries()) {
    const labelWidths = column.map((box) => (box.indent > 0 ? 0 : box.labelWidth));
    const edgeWidth = Math.max(0, ...labelWidths) + curveWidth;
    if (index + firstLevel > 0) x += edgeWidth;
    const width = Math.max(0, ...column.map((box) => Math.min(box.width, maxNodeWidth) + box.indent * indentWidth));
    let y = 0;
    for (const box of column) {
      if (box.indent > 0) y += Math.max(0, labelHeight + 2 - rowGap);
      Object.assign(box, { x: x + box.indent * indentWidth, y, width: width - box.indent * indentWidth });
      y += box.height + rowGap;
    }
    x += width + (index + firstLevel < 0 ? edgeWidth : 0);
  }
  const heights = columns.map(getBottom);
  const height = Math.max(...heights);
  const tallest = heights.indexOf(height);
  const byDistance = [...columns.entries()].toSorted(([a], [b]) => Math.abs(a - tallest) - Math.abs(b - tallest));
  for (const [index, column] of byDistance.slice(1)) {
    alignColumn(column, columns[index + Math.sign(tallest - index)] ?? [], height - getBottom(column));
  }
  return boxes;
}
