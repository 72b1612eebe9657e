import type { Rect, Viewport } from "@xyflow/react";

export interface Size {
  width: number;
  height: number;
}

/** The left padding leaves room for the zoom controls. */
const padding = { left: 44, right: 10, vertical: 12 };
/** At this zoom, the smallest label is 10 pixels high. */
export const minReadableZoom = 0.91;
const maxFitZoom = 1.3;

const getInnerSize = ({ width, height }: Size) => ({
  width: width - padding.left - padding.right,
  height: height - 2 * padding.vertical,
});

/** Returns the greatest zoom at which content fits a canvas of this size. */
export function computeFitZoom(content: Size, size: Size) {
  const { width, height } = getInnerSize(size);
  return Math.min(width / content.width, height / content.height);
}

/** Returns a viewport that fits the width of bounds. If the height does not fit at a readable zoom, it shows focus. */
export function computeViewport(bounds: Rect, focus: Rect, size: Size): Viewport {
  const inner = getInnerSize(size);
  const readableZoom = Math.max(computeFitZoom(bounds, size), minReadableZoom);
  const zoom = Math.min(readableZoom, inner.width / bounds.width, maxFitZoom);
  const alignCenter = (rect: Rect) => size.height / 2 - (rect.y + rect.height / 2) * zoom;
  const alignTop = (rect: Rect) => padding.vertical - rect.y * zoom;
  const overflow = bounds.height * zoom - inner.height;
  const focusOffset = Math.max(alignCenter(focus), alignTop(focus), alignTop(bounds) - overflow);
  return {
    x: padding.left + inner.width / 2 - (bounds.x + bounds.width / 2) * zoom,
    y: overflow > 0 ? Math.min(focusOffset, alignTop(bounds)) : alignCenter(bounds),
    zoom,
  };
}

/** Reports whether viewport shows all of bounds. */
export const containsBounds = ({ x, y, zoom }: Viewport, bounds: Rect, size: Size) =>
  x + bounds.x * zoom >= 0 &&
  y + bounds.y * zoom >= 0 &&
  x + (bounds.x + bounds.width) * zoom <= size.width &&
  y + (bounds.y + bounds.height) * zoom <= size.height;
