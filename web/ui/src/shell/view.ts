import { useMemo } from "react";
import { navigate, usePathname, useSearch } from "wouter/use-browser-location";

/** The rule set that the server applies to a request without one. */
export const defaultRuleSet = "strict";

export const ruleSets = [
  defaultRuleSet,
  "ess-diff/14",
  "ess-diff/15",
  "ess-diff/16",
  "ess-diff/17",
  "ess-diff/18",
  "ess-diff/19",
  "ess-diff/20",
  "ess-diff/21",
  "ess-diff/22",
  "ess-diff/23",
  "ess-diff/24",
  "ess-diff/25",
] as const;

export type PageName = "" | "revisions" | "impact" | "whatif" | "explore" | "node" | "pending" | "release-notes";
export type UrlState = Record<string, string | number | readonly string[] | undefined>;

/** Returns path with baseParams overridden by state. An undefined or empty value removes its parameter. */
function buildUrl(path: string, baseParams: URLSearchParams, state: UrlState) {
  const params = new URLSearchParams(baseParams);
  for (const [key, value] of Object.entries(state)) {
    params.delete(key);
    for (const part of [value ?? []].flat()) if (part !== "") params.append(key, String(part));
  }
  return params.size > 0 ? `${path}?${params}` : path;
}

/** Parses a URL's path and query string into page state, with functions that update it. */
export function readView(path: string, search: string) {
  const [, , system = "", page = ""] = path.split("/");
  const params = new URLSearchParams(search);
  const get = (key: string) => params.get(key) ?? undefined;
  const getOneOf = <T extends string>(key: string, values: readonly T[]) => values.find((value) => value === get(key));
  const rules = getOneOf("rules", ruleSets);
  /** Returns the URL of this page with state applied. */
  const getUrl = (state: UrlState) => buildUrl(path, params, state);
  /** Returns the URL of a page of any system, with the same rule set. */
  const getSystemUrl = (name: string, other: PageName = "", state: UrlState = {}) =>
    buildUrl(`/s/${encodeURIComponent(name)}${other && "/"}${other}`, new URLSearchParams(), { ...state, rules });
  return {
    isHome: path === "/",
    homeUrl: buildUrl("/", new URLSearchParams(), { rules }),
    getSystemUrl,
    system: decodeURIComponent(system),
    page,
    rules,
    get,
    getAll: (key: string) => params.getAll(key),
    getOneOf,
    getUrl,
    set: (state: UrlState) => navigate(getUrl(state)),
    /** Applies state without adding a history entry, for typing and dragging. */
    replace: (state: UrlState) => navigate(getUrl(state), { replace: true }),
    /** Returns the URL of another page of this system, with the same rule set. */
    getPageUrl: (other: PageName, state: UrlState = {}) => getSystemUrl(decodeURIComponent(system), other, state),
  };
}

export type View = ReturnType<typeof readView>;

/** Reads and updates the page state, all of which is stored in the URL. */
export function useView(): View {
  const path = usePathname();
  const search = useSearch();
  return useMemo(() => readView(path, search), [path, search]);
}

/** Returns values with value removed if present, and appended otherwise. */
export const toggleValue = (values: readonly string[], value: string) =>
  values.includes(value) ? values.filter((other) => other !== value) : [...values, value];
