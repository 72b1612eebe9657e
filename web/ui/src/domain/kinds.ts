import {
  AppWindow,
  Box,
  Braces,
  Cable,
  CircleAlert,
  Database,
  Ellipsis,
  FileCode,
  FlaskConical,
  Folder,
  Layers,
  type LucideIcon,
  Redo2,
  Split,
  SquareChevronRight,
  UserRound,
  Zap,
} from "lucide-react";
import type { Node } from "../api/schema";
import type { Tone } from "../design/controls";

export type Kind = Node["kind"];

export const kindStyles: Record<Kind, { icon: LucideIcon; tone: Tone }> = {
  domain: { icon: Folder, tone: "gray" },
  type: { icon: Braces, tone: "blue" },
  entity: { icon: Database, tone: "teal" },
  command: { icon: SquareChevronRight, tone: "violet" },
  outcome: { icon: Split, tone: "violet" },
  event: { icon: Zap, tone: "orange" },
  error: { icon: CircleAlert, tone: "pink" },
  view: { icon: AppWindow, tone: "teal" },
  actor: { icon: UserRound, tone: "pink" },
  transition: { icon: Redo2, tone: "teal" },
  binding: { icon: Cable, tone: "orange" },
  component: { icon: Box, tone: "accent" },
  scenario: { icon: FlaskConical, tone: "green" },
  artifact: { icon: FileCode, tone: "gray" },
  set: { icon: Layers, tone: "gray" },
  fold: { icon: Ellipsis, tone: "gray" },
};

const allKinds = Object.keys(kindStyles) as Kind[];
export const listedKinds = allKinds.filter((kind) => kind !== "set" && kind !== "fold");
export const isConstruct = (kind: Kind) => allKinds.indexOf(kind) < allKinds.indexOf("scenario");
export const constructKinds = allKinds.filter(isConstruct);
export const isGroup = (kind: Kind) => kind === "domain" || kind === "component";

/** Parses a node id of the form "KIND NAME". */
export function parseNodeId(id: string): Node {
  const kind = allKinds.find((candidate) => id.startsWith(`${candidate} `));
  return kind ? { id, kind, name: id.slice(kind.length + 1) } : { id, kind: "set", name: id };
}

const qualifier = /(?<=^|\/)(?:[a-z][\w-]*\.)+(?=[A-Z])/g;

/** Splits a node's name into its unqualified title and its scope, which is a domain or a directory. */
export function splitName({ kind, name }: Node) {
  if (kind === "artifact") {
    const path = name.replace(/^projection /, "");
    const slash = path.lastIndexOf("/");
    return { title: path.slice(slash + 1).replace(qualifier, ""), scope: path.slice(0, Math.max(slash, 0)) };
  }
  return { title: name.replace(qualifier, ""), scope: name.match(qualifier)?.[0].slice(0, -1) ?? "" };
}
