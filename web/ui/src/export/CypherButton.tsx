import { Terminal } from "lucide-react";
import { type Params, useApiQuery, useSystem } from "../api/hooks";
import { Dialog } from "../design/controls";
import { CodeBlock } from "../design/CodeBlock";
import { QueryResult, Panel } from "../design/containers";
import { useView } from "../shell/view";

/** Opens a dialog with the Cypher query for the current view. Renders nothing unless the store is Neo4j. */
export function CypherButton({ params }: { params: Params<"cypher"> }) {
  const view = useView();
  const onNeo4j = useSystem()?.store === "neo4j";
  const open = onNeo4j && view.get("cypher") !== undefined;
  const cypher = useApiQuery("cypher", open ? params : undefined);
  if (!onNeo4j) return null;
  return (
    <>
      <button type="button" className="button subtle" onClick={() => view.replace({ cypher: 1 })}>
        <Terminal size={14} />
        Cypher
      </button>
      {open && (
        <Dialog label="Cypher" onClose={() => view.replace({ cypher: undefined })}>
          <Panel title="Cypher for this view" note="Paste it into Neo4j Browser">
            <div className="padded">
              <QueryResult query={cypher}>{({ text }) => <CodeBlock text={text} />}</QueryResult>
            </div>
          </Panel>
        </Dialog>
      )}
    </>
  );
}
