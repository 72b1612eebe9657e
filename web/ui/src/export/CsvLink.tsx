import { Download } from "lucide-react";
import { buildCsvUrl, type Params, type Endpoint } from "../api/hooks";
import { useView } from "../shell/view";
import { buildFileName } from "./fileName";

export function CsvLink<Q extends Endpoint>({ endpoint, params }: { endpoint: Q; params: Params<Q> }) {
  const { system } = useView();
  return (
    <a
      className="button subtle icon"
      aria-label="Download as CSV"
      title="Download as CSV"
      href={buildCsvUrl(system, endpoint, params)}
      download={buildFileName([system, endpoint], params, "csv")}
    >
      <Download size={14} />
    </a>
  );
}
