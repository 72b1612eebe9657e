import { vi } from "vitest";
import type { PictureEdge, PictureNode } from "../api/schema";
import { parseNodeId } from "../domain/kinds";
import type { Scene } from "../graph/scene";

export const characterWidth = 7;

/** Replaces OffscreenCanvas, which Node.js lacks, with one whose characters are all characterWidth wide. */
export function stubTextMeasurement() {
  const context = { measureText: (text: string) => ({ width: text.length * characterWidth }) };
  vi.stubGlobal(
    "OffscreenCanvas",
    class {
      getContext = () => context;
    },
  );
}

export const createNode = (id: string, fields?: Partial<PictureNode>): PictureNode => ({
  ...parseNodeId(id),
  depth: 0,
  ...fields,
});

export const createEdge = (dependency: string, dependent: string, fields?: Partial<PictureEdge>): PictureEdge => ({
  dependency,
  dependent,
  count: 1,
  ...fields,
});

export const createScene = (nodes: PictureNode[], edges: PictureEdge[], highlighted: string[] = []): Scene => ({
  nodes,
  edges,
  highlighted: new Set(highlighted),
});
