import { Download } from "lucide-react";
import { createQuerySerializer } from "openapi-fetch";
import { type OrganizationEndpoint, type OrganizationParams, organizationPath } from "../api/organization";
import { buildFileName } from "./fileName";

/** A button that saves a whole list across systems as CSV. */
export function OrganizationCsvLink<Q extends OrganizationEndpoint>(props: {
  endpoint: Q;
  params: OrganizationParams<Q>;
}) {
  const label = `Download the ${props.endpoint} as CSV`;
  const params: Record<string, unknown> = props.params ?? {};
  return (
    <a
      className="button subtle icon"
      aria-label={label}
      title={label}
      href={`${organizationPath}${props.endpoint}.csv?${createQuerySerializer()(params)}`}
      download={buildFileName(["organization", props.endpoint], params, "csv")}
    >
      <Download size={14} />
    </a>
  );
}
