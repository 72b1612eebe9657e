import fontAddress from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

const inlinedProperties = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "opacity",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
  "text-decoration",
];

/** Renders an SVG element to a standalone file, with computed styles and the font inlined. */
export async function createSvgFile(svg: ReactNode): Promise<Blob> {
  const font = new Uint8Array(await (await fetch(fontAddress)).arrayBuffer());
  const container = document.body.appendChild(document.createElement("div"));
  container.hidden = true;
  const root = createRoot(container);
  flushSync(() => root.render(svg));
  for (const element of container.querySelectorAll("*")) {
    const style = getComputedStyle(element);
    for (const property of inlinedProperties) element.setAttribute(property, style.getPropertyValue(property));
  }
  const markup = new XMLSerializer().serializeToString(container.firstChild ?? container);
  root.unmount();
  container.remove();
  const fontFace = `<style>@font-face{font-family:Inter;font-weight:100 900;src:url(data:font/woff2;base64,${encodeBase64(font)})}</style>`;
  return new Blob([markup.replace(/<\/svg>$/, `${fontFace}</svg>`)], { type: "image/svg+xml" });
}

const encodeBase64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

export async function createPngFile(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  // Browsers limit each canvas dimension to about 16,000 pixels.
  const scale = Math.min(2, 16000 / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
