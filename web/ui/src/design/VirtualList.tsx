import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";
import { hasSavedOffset } from "./scrollRestoration";

interface Props<T> {
  items: readonly T[];
  rowHeight: number;
  /** The index of the row to scroll into view. */
  scrollIndex?: number;
  /** The index of a later row to keep in view with it, if both fit. */
  scrollEndIndex?: number;
  /** Called when the last loaded row is rendered. */
  onEnd?: () => void;
  children: (item: T, index: number) => ReactNode;
}

/** A list of fixed-height rows that renders only the visible ones. */
export function VirtualList<T>(props: Props<T>) {
  const { items, rowHeight, scrollIndex = -1, scrollEndIndex = scrollIndex, onEnd, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
  });
  const rows = list.getVirtualItems();
  const atEnd = rows.at(-1)?.index === items.length - 1;
  useEffect(() => {
    if (atEnd) onEnd?.();
  }, [atEnd, onEnd]);
  useEffect(() => {
    const element = scroller.current;
    if (!element || scrollIndex < 0 || hasSavedOffset(element)) return;
    const { scrollTop, clientHeight } = element;
    const [first, last] = [(scrollIndex + 0.5) * rowHeight, (scrollEndIndex + 0.5) * rowHeight];
    const isVisible = (center: number) => center >= scrollTop && center <= scrollTop + clientHeight;
    const bothFit = last - first + rowHeight <= clientHeight;
    if (bothFit ? [first, last].every(isVisible) : [first, last].some(isVisible)) return;
    element.scrollTop = (bothFit ? (first + last) / 2 : first) - clientHeight / 2;
  }, [rowHeight, scrollIndex, scrollEndIndex]);
  return (
    <div className="scroll" ref={scroller}>
      <ul className="virtual" style={{ height: list.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const item = items[index];
          return (
            <li key={index} style={{ height: rowHeight, translate: `0 ${start}px` }}>
              {item !== undefined && children(item, index)}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
