import { TriangleAlert } from "lucide-react";
import { Link } from "wouter";
import { useApiQuery } from "../api/hooks";
import { useView } from "../shell/view";
import { getRevisionTitle } from "./changes";
import { hasModel } from "./revisions";

/** Returns the tip of branch, or of the default branch, if it has no model. */
export function useTipWithoutModel(branch?: string) {
  const tip = useApiQuery("revision", { revision: branch }).data;
  return tip && !hasModel(tip) ? tip : undefined;
}

/** Warns that a page which follows a branch shows an earlier revision than its tip. */
export function TipWarning({ branch }: { branch?: string }) {
  const view = useView();
  const tip = useTipWithoutModel(branch);
  return (
    tip && (
      <output className="inline tip-warning" data-tone="amber">
        <TriangleAlert size={15} />
        <span className="grow">
          <strong>The tip of the branch {tip.limit ? "exceeds a limit" : "does not compile"}:</strong>{" "}
          {getRevisionTitle(tip)}. This page ends at the last revision that has a model.
        </span>
        <Link className="button" href={view.getPageUrl("impact", { to: tip.id })}>
          {tip.limit ? "See the limit" : "See the errors"}
        </Link>
      </output>
    )
  );
}
