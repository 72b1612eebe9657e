import { Download } from "lucide-react";
import { createQuerySerializer } from "openapi-fetch";
import type { Endpoint, Params } from "../api/hooks";
import { useView } from "../shell/view";
import { buildFileName } from "./fileName";

/** A labeled button that saves an endpoint's response in a file with this extension. */
export function DownloadLink<Q extends Endpoint>(props: {
  label: string;
  hint?: string;
  endpoint: Q;
  params: Params<Q>;
  extension: string;
}) {
  const { system } = useView();
  const query = createQuerySerializer()({ ...props.params });
  return (
    <a
      className="button"
      title={props.hint}
      href={`/api/v1/systems/${encodeURIComponent(system)}/${props.endpoint}?${query}`}
      download={buildFileName([system, props.endpoint.replace(/\.\w+$/, "")], props.params, props.extension)}
    >
      <Download size={14} aria-label="Download" />
      {props.label}
    </a>
  );
}
