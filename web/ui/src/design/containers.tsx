import { CircleDashed, CloudAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { isRejectedRequest } from "../api/client";
import type { Tone } from "./controls";

export function Panel(props: { title: string; note?: ReactNode; actions?: ReactNode; children: ReactNode }) {
  return (
    <section className="panel" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        <span className="muted small truncate grow">{props.note}</span>
        {props.actions}
      </header>
      {props.children}
    </section>
  );
}

/** A scrolling region that takes keyboard focus even when it contains no control. */
export function ScrollArea({ children }: { children: ReactNode }) {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- Safari does not focus scrollers by itself
    <div className="scroll" tabIndex={0}>
      {children}
    </div>
  );
}

export function Notice(props: { icon: LucideIcon; tone?: Tone; title: string; children?: ReactNode }) {
  return (
    <div className="notice">
      <props.icon size={18} data-tone={props.tone ?? "gray"} />
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

export interface QueryState<T> {
  data: T | undefined;
  error: Error | null;
  /** Whether data belongs to the previous request. */
  isPlaceholderData: boolean;
  refetch: () => unknown;
}

/** Renders children with the query's data, or else its loading or error state. */
export function QueryResult<T>({ query, children }: { query: QueryState<T>; children: (data: T) => ReactNode }) {
  if (query.error && isRejectedRequest(query.error)) {
    return (
      <Notice icon={CircleDashed} title={query.error.status === 404 ? "Not found" : "This cannot be shown"}>
        <p role="alert">{query.error.message}</p>
      </Notice>
    );
  }
  if (query.error) {
    return (
      <Notice icon={CloudAlert} tone="red" title="This could not be loaded">
        <p role="alert">{query.error.message}</p>
        <button type="button" className="button" onClick={() => query.refetch()}>
          Try again
        </button>
      </Notice>
    );
  }
  if (query.data === undefined) return <output className="skeleton" aria-label="Loading" aria-busy />;
  return (
    <div className="loaded" aria-busy={query.isPlaceholderData}>
      {children(query.data)}
    </div>
  );
}
