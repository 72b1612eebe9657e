import { FileX } from "lucide-react";
import { Link } from "wouter";
import { Notice } from "../design/containers";
import { useView } from "../shell/view";

export function NoGraphNotice() {
  const view = useView();
  return (
    <Notice icon={FileX} tone="red" title="No stored revision of this system has a graph">
      <Link className="button" href={view.getPageUrl("revisions")}>
        See the revisions and their errors
      </Link>
    </Notice>
  );
}
