import { csvFormat } from "d3-dsv";
import type { PictureNode } from "../api/schema";
import { formatCount } from "../design/format";
import { formatFullName, buildEdgeRows } from "../graph/EdgeTable";
import { formatEdgeLabel } from "../graph/labels";
import type { Layout } from "../graph/layout";
import { getEdgeId, type Scene } from "../graph/scene";

/** Exports the edge table as CSV. Each name starts with its kind or a number, so no cell is a spreadsheet formula. */
export function createCsvFile(scene: Scene) {
  const rows = buildEdgeRows(scene).map(({ dependent, phrase, dependency, mark, edgeCount }) => ({
    dependent: dependent && formatFullName(dependent),
    relation: phrase,
    dependency: dependency && formatFullName(dependency),
    mark,
    edges: edgeCount,
    dependent_mark: dependent?.mark,
    dependency_mark: dependency?.mark,
    dependent_count: dependent?.count || undefined,
    dependency_count: dependency?.count || undefined,
  }));
  return new Blob([csvFormat(rows)], { type: "text/csv" });
}

/** Quotes text for Mermaid, which parses markup inside quotes too: special characters become entity codes. */
const quoteMermaid = (text: string) =>
  `"${text.replace(/[^\w ./()-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;

function formatMermaidLabel(node: PictureNode) {
  const notes = [node.mark, node.kind !== "fold" && node.count && formatCount(node.count, "construct")].filter(Boolean);
  return quoteMermaid([formatFullName(node), ...notes.map((note) => `(${note})`)].join(" "));
}

/** Exports the nodes and edges that layout renders. An expanded domain or component is a subgraph. */
export function createMermaidFile(layout: Layout, highlighted: Scene["highlighted"]) {
  const boxes = [...layout.nodes.values()];
  const nodes = boxes.flatMap(({ node, members }) => [node, ...members]);
  const names = new Map(nodes.map((node, index) => [node.id, `n${index}`]));
  const declareNode = (node: PictureNode) => `${names.get(node.id)}[${formatMermaidLabel(node)}]`;
  const lines = [
    ...boxes.flatMap(({ node, members }) =>
      members.length === 0
        ? [declareNode(node)]
        : [`subgraph ${declareNode(node)}`, ...members.map((member) => `  ${declareNode(member)}`), "end"],
    ),
    ...layout.edges.values().map(({ edge }) => {
      const arrow = edge.mark === "removed" ? "-.->" : highlighted.has(getEdgeId(edge)) ? "==>" : "-->";
      const label = formatEdgeLabel(edge);
      return `${names.get(edge.dependency)} ${arrow}${label && `|${quoteMermaid(label)}|`} ${names.get(edge.dependent)}`;
    }),
  ];
  return new Blob([`flowchart LR\n${lines.map((line) => `  ${line}\n`).join("")}`], { type: "text/plain" });
}
