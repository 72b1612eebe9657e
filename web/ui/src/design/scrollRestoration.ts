/** The scroll offsets of a page, by the keys of listScrollers. */
type ScrollOffsets = Map<string, number>;

const offsetsByEntry = new Map<string, ScrollOffsets>();
/** The offsets that the current history entry had when it was left, if Back or Forward returned to it. */
let savedOffsets: ScrollOffsets | undefined;

/** Returns the id of the current history entry, or its URL in a browser without the Navigation API. */
const getEntryId = () =>
  (globalThis as { navigation?: { currentEntry: NavigationHistoryEntry | null } }).navigation?.currentEntry?.id ??
  location.href;

/** Returns the page's scrolling elements, keyed by their panel's title and their index in that panel. */
function listScrollers() {
  const elements = [...document.querySelectorAll("main, main .scroll")];
  const titles = elements.map((element) => element.closest("section")?.ariaLabel);
  return elements.map((element, index) => {
    const indexInPanel = titles.slice(0, index).filter((title) => title === titles[index]).length;
    return { element, key: `${titles[index]} ${indexInPanel}` };
  });
}

/** Reports whether the history entry determines the scroll offset of scroller. */
export const hasSavedOffset = (scroller: Element) =>
  !!savedOffsets && listScrollers().some(({ element, key }) => element === scroller && savedOffsets?.has(key));

/** Restores scroll offsets after Back and Forward. Browsers do so only for the document, which never scrolls here. */
export function startScrollRestoration() {
  let entryId = getEntryId();
  let restored = new WeakSet<Element>();
  // An element may appear, or grow to its offset, only after several requests.
  const observer = new MutationObserver(restoreOffsets);
  function restoreOffsets() {
    for (const { element, key } of listScrollers()) {
      const offset = savedOffsets?.get(key);
      if (offset === undefined || restored.has(element)) continue;
      element.scrollTop = offset;
      if (Math.abs(element.scrollTop - offset) < 1) restored.add(element);
    }
  }
  function stopRestoring() {
    observer.disconnect();
    savedOffsets = undefined;
  }
  // This runs before React renders the new entry, so the document still shows the one that was left.
  function saveOffsets() {
    offsetsByEntry.set(entryId, new Map(listScrollers().map(({ element, key }) => [key, element.scrollTop])));
    entryId = getEntryId();
    stopRestoring();
  }
  // wouter dispatches these two events.
  addEventListener("pushState", saveOffsets);
  addEventListener("replaceState", () => (entryId = getEntryId()));
  addEventListener("popstate", () => {
    saveOffsets();
    savedOffsets = offsetsByEntry.get(entryId);
    restored = new WeakSet();
    observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["style"] });
    requestAnimationFrame(restoreOffsets);
  });
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stopRestoring, { passive: true });
}
