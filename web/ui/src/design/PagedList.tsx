import type { ReactNode } from "react";
import type { PagedResult } from "../api/hooks";
import { QueryResult } from "./containers";
import { VirtualList } from "./VirtualList";

interface Props<T> {
  list: PagedResult<T>;
  rowHeight: number;
  empty: ReactNode;
  /** Identifies the items to scroll into view. */
  isScrollTarget?: (item: T) => boolean;
  children: (item: T, index: number) => ReactNode;
}

/** A virtualized API list that loads the next page when scrolled to its end. */
export function PagedList<T>({ list, rowHeight, empty, isScrollTarget, children }: Props<T>) {
  return (
    <QueryResult query={list}>
      {({ items }) =>
        items.length === 0 ? (
          empty
        ) : (
          <VirtualList
            items={items}
            rowHeight={rowHeight}
            scrollIndex={isScrollTarget && items.findIndex(isScrollTarget)}
            scrollEndIndex={isScrollTarget && items.findLastIndex(isScrollTarget)}
            onEnd={list.loadMore}
          >
            {children}
          </VirtualList>
        )
      }
    </QueryResult>
  );
}
