import { useApiQuery } from "../api/hooks";

export const useRefs = () => useApiQuery("refs", {});

/** Queries the system's releases with their predecessors, highest version first. */
export const useReleases = () => useApiQuery("releases", {});
