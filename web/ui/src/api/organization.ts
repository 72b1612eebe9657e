import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { client, unwrapResponse } from "./client";
import type { paths } from "./schema";

export const organizationPath = "/api/v1/organization/";
export type OrganizationEndpoint = "map" | "changelog" | "mirrors" | "pending" | "search" | "search/changes";
type Operation<Q extends OrganizationEndpoint> = paths[`${typeof organizationPath}${Q}`]["get"];
export type OrganizationParams<Q extends OrganizationEndpoint> = Operation<Q>["parameters"]["query"];
type ResponseBody<Q extends OrganizationEndpoint> = Operation<Q>["responses"][200]["content"]["application/json"];

/** The API's largest page size. */
export const maxLimit = 10000;

/** Queries a list across systems, and keeps the previous response meanwhile. It is disabled while query is undefined. */
export function useOrganizationQuery<Q extends OrganizationEndpoint>(endpoint: Q, query: OrganizationParams<Q>) {
  const path = organizationPath + endpoint;
  return useQuery<ResponseBody<Q>>({
    queryKey: [path, query],
    queryFn: ({ signal }) =>
      unwrapResponse<ResponseBody<Q>>(client.GET(path as never, { params: { query }, signal } as never)),
    enabled: query !== undefined,
    placeholderData: query && keepPreviousData,
  });
}

export function useRepositories() {
  return useQuery({
    queryKey: ["/api/v1/repositories", {}],
    queryFn: ({ signal }) => unwrapResponse(client.GET("/api/v1/repositories", { signal })),
  });
}
