import { CircleDashed } from "lucide-react";
import { Link } from "wouter";
import type { Node, NodeAbsence } from "../api/schema";
import { Notice } from "../design/containers";
import { useView } from "../shell/view";

const messages: Record<NodeAbsence["reason"], { title: string; relation: string }> = {
  removed: { title: "Not in this revision", relation: "It was removed after" },
  later: { title: "Not declared yet", relation: "It first appears in" },
  elsewhere: { title: "Not in this revision", relation: "It exists only on another branch, at" },
};

/** The state of a page whose revision lacks node. Its link sets the URL's revision to the nearest one that has it. */
export function AbsentNodeNotice({ node, absence }: { node: Node; absence: NodeAbsence }) {
  const view = useView();
  const { requested, reason, nearest } = absence;
  return (
    <Notice icon={CircleDashed} title={messages[reason].title}>
      <p>
        {node.name} is not in {requested.name}. {messages[reason].relation} {nearest.name}
        {nearest.subject && `, “${nearest.subject}”`}.
      </p>
      <Link className="button" href={view.getUrl({ revision: nearest.id })}>
        Show it at {nearest.name}
      </Link>
    </Notice>
  );
}
