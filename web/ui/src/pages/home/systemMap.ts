import type { MapLink, MappedSystem, UnreadableSystem } from "../../api/schema";

export interface MapNode {
  name: string;
  /** An excluded system is outside the owner filter, but has a link to or from a selected one. */
  status: "selected" | "excluded" | "missing" | "unreadable";
  system?: MappedSystem;
}

/** All links of the system dependent to the system dependency. */
export interface MapEdge {
  dependency: string;
  dependent: string;
  links: MapLink[];
}

export interface SystemGraph {
  nodes: MapNode[];
  edges: MapEdge[];
}

export const isBroken = ({ status }: Pick<MapLink, "status">) => status !== "resolved" && status !== "drifted";

/** Returns the selected systems with their neighbors, and every unreadable system, since its owners are unknown. */
export function buildSystemGraph(
  systems: MappedSystem[],
  selected: MappedSystem[],
  unreadable: UnreadableSystem[],
): SystemGraph {
  const selectedNames = new Set(selected.map(({ system }) => system));
  const unreadableNames = new Set(unreadable.map(({ system }) => system));
  const edges = systems
    .flatMap(({ system: dependent, links }) =>
      [...Map.groupBy(links, (link) => link.system)].map(([dependency, group]) => ({
        dependency,
        dependent,
        links: group,
      })),
    )
    .filter(({ dependency, dependent }) => selectedNames.has(dependency) || selectedNames.has(dependent));
  const names = new Set([
    ...selectedNames,
    ...unreadableNames,
    ...edges.flatMap(({ dependency, dependent }) => [dependency, dependent]),
  ]);
  const nodes = [...names].map((name): MapNode => {
    const system = systems.find((other) => other.system === name);
    if (system) return { name, system, status: selectedNames.has(name) ? "selected" : "excluded" };
    return { name, status: unreadableNames.has(name) ? "unreadable" : "missing" };
  });
  return { nodes, edges: edges.filter(({ dependency, dependent }) => dependency !== dependent) };
}
