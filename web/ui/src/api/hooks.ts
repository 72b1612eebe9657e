import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { createQuerySerializer } from "openapi-fetch";
import type { QueryState } from "../design/containers";
import { useView } from "../shell/view";
import { client, unwrapResponse } from "./client";
import type { paths } from "./schema";

const systemPath = "/api/v1/systems/{system}/";
type RelativePath<Path> = Path extends `${typeof systemPath}${infer Rest}` ? Rest : never;
export type Endpoint = RelativePath<keyof paths>;
type Operation<Q extends Endpoint> = paths[`${typeof systemPath}${Q}`]["get"];

export type Params<Q extends Endpoint> =
  Operation<Q> extends { parameters: { query?: infer P extends object } } ? P : Record<string, never>;
export type RevisionRange = Pick<Params<"trends">, "from" | "to" | "last" | "rules">;
type ResponseBody<Q extends Endpoint> =
  Operation<Q> extends { responses: { 200: { content: { "application/json": infer A } } } } ? A : never;

interface Page<T> {
  items: T[];
  total: number;
  next?: string;
}
export interface PagedResult<T> extends QueryState<{ items: T[]; total: number }> {
  /** Loads the next page, if there is one. */
  loadMore: () => void;
}

type ListItem<Q extends Endpoint> = ResponseBody<Q> extends Page<infer T> ? T : never;

function fetchEndpoint<A>(system: string, endpoint: Endpoint, query: unknown, signal: AbortSignal) {
  // The hooks' signatures type each endpoint's parameters and body. The client cannot, because the path is computed.
  const request = client.GET(
    `${systemPath}${endpoint}` as never,
    { params: { path: { system }, query }, signal } as never,
  );
  return unwrapResponse<A>(request);
}

interface Options {
  /** Keeps the previous response as placeholder data until the next one arrives. */
  keepPrevious?: boolean;
}

/** Queries an endpoint of the system in the URL. The query is disabled while params is undefined. */
export function useApiQuery<Q extends Endpoint>(endpoint: Q, params: Params<Q> | undefined, options: Options = {}) {
  const { system } = useView();
  const enabled = params !== undefined;
  return useQuery<ResponseBody<Q>>({
    queryKey: [system, endpoint, params],
    queryFn: ({ signal }) => fetchEndpoint(system, endpoint, params, signal),
    enabled,
    placeholderData: options.keepPrevious && enabled ? keepPreviousData : undefined,
  });
}

/** Like useApiQuery, for a paginated endpoint. The result joins the pages loaded so far. */
export function useApiList<Q extends Endpoint>(
  endpoint: Q,
  params: Params<Q> | undefined,
  options: Options = {},
): PagedResult<ListItem<Q>> {
  const { system } = useView();
  const enabled = params !== undefined;
  const list = useInfiniteQuery({
    queryKey: [system, endpoint, params, "pages"],
    queryFn: ({ pageParam, signal }) =>
      fetchEndpoint<Page<ListItem<Q>>>(system, endpoint, { ...params, cursor: pageParam }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => last.next,
    select: joinPages,
    enabled,
    placeholderData: options.keepPrevious && enabled ? keepPreviousData : undefined,
  });
  return {
    data: list.data,
    error: list.error,
    isPlaceholderData: list.isPlaceholderData,
    refetch: list.refetch,
    loadMore: () => void (list.hasNextPage && !list.isFetching && list.fetchNextPage()),
  };
}

function joinPages<T>({ pages }: { pages: Page<T>[] }) {
  return { items: pages.flatMap((page) => page.items), total: pages[0]?.total ?? 0 };
}

export function useSystems() {
  return useQuery({
    queryKey: ["systems"],
    queryFn: ({ signal }) =>
      unwrapResponse(client.GET("/api/v1/systems", { params: { query: { limit: 10000 } }, signal })),
  });
}

/** Returns the stored system that the URL names. */
export function useSystem() {
  const { system } = useView();
  return useSystems().data?.items.find(({ name }) => name === system);
}

/** Returns the URL that downloads a list endpoint as CSV. */
export function buildCsvUrl<Q extends Endpoint>(system: string, endpoint: Q, params: Params<Q>) {
  const query = createQuerySerializer()({ ...params });
  return `${systemPath.replace("{system}", encodeURIComponent(system))}${endpoint}.csv?${query}`;
}
