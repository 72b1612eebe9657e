import { FileX } from "lucide-react";
import { Link } from "wouter";
import type { Revision } from "../../api/schema";
import { CodeBlock } from "../../design/CodeBlock";
import { Notice } from "../../design/containers";
import { getRevisionTitle } from "../../domain/changes";
import { useView } from "../../shell/view";
import { noSelection } from "./selection";

/** Shows why revision has no graph, with a link that sets the URL's parameter to the next revision that has one. */
export function NoModelNotice({ revision, parameter }: { revision: Revision; parameter: "from" | "to" | "revision" }) {
  const view = useView();
  const { name, limit, errors = [], next_compiling: next } = revision;
  const subject = parameter === "from" ? `The before revision, ${name},` : "This revision";
  return (
    <Notice icon={FileX} tone="red" title={`${subject} ${limit ? "exceeds a limit" : "does not compile"}`}>
      <p>
        It has no graph. {next ? "Its changes count in the next revision that has one." : "Nor has any later revision."}
      </p>
      <CodeBlock text={limit ?? errors.join("\n")} />
      {next ? (
        <Link className="button" href={view.getUrl({ ...noSelection, [parameter]: next.id })}>
          <span className="truncate">Next that compiles: {getRevisionTitle(next)}</span>
        </Link>
      ) : (
        <Link className="button" href={view.getPageUrl("revisions")}>
          See the revisions
        </Link>
      )}
    </Notice>
  );
}
