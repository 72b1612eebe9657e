import { useIsFetching } from "@tanstack/react-query";

/** A progress bar under the header, visible during slow requests. */
export function Progress() {
  return <div className="progress" aria-busy={useIsFetching() > 0} />;
}
