import { useMemo } from "react";
import { useApiQuery } from "../../api/hooks";
import type { Picture, PictureNode } from "../../api/schema";
import { AbsentNodeNotice } from "../../domain/AbsentNodeNotice";
import { useView } from "../../shell/view";

/** Returns the notice for the node id if the displayed revision lacks it. isPending is true until that is known. */
export function usePresence(id: string | undefined) {
  const revision = useView().get("revision");
  const query = useApiQuery("node", id ? { node: id, revision } : undefined, { keepPrevious: true });
  const { node, absence } = query.data ?? {};
  return {
    isPending: id !== undefined && (query.isPending || query.isPlaceholderData),
    notice: node && absence && <AbsentNodeNotice node={node} absence={absence} />,
  };
}

/** Returns graphView with the status of each construct that the revision in the URL added or changed. */
export function useChangeStatuses(graphView: Picture | undefined) {
  const view = useView();
  const to = view.get("revision");
  const hasBase = useApiQuery("revision", to ? { revision: to } : undefined).data?.base;
  const changes = useApiQuery("changes", hasBase ? { to, rules: view.rules, limit: 10000 } : undefined).data;
  return useMemo(() => {
    if (!graphView || !changes) return graphView;
    const changesById = Map.groupBy(changes.items, ({ node }) => node?.id);
    const nodes = graphView.nodes.map((node): PictureNode => {
      const kinds = changesById.get(node.id)?.map(({ kind }) => kind);
      return kinds ? { ...node, mark: kinds.includes("added") ? "added" : "changed" } : node;
    });
    return { ...graphView, nodes };
  }, [graphView, changes]);
}
