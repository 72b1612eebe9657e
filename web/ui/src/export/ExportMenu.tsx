import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Menu } from "../design/controls";
import { GraphSvg, type GraphProps } from "../graph/GraphSvg";
import type { Scene } from "../graph/scene";
import { useView } from "../shell/view";
import { buildFileName } from "./fileName";
import { createPngFile, createSvgFile } from "./image";
import { createCsvFile, createMermaidFile } from "./text";

function saveFile(name: string, file: Blob) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(file);
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Returns the URL's parameters, without those that choose only how the graph is displayed. */
function readGraphState() {
  const params = new URLSearchParams(location.search);
  const keys = [...params.keys()].filter((key) => key !== "as" && key !== "cypher");
  return Object.fromEntries(keys.map((key) => [key, params.getAll(key)]));
}

export function ExportMenu({ scene, ...graph }: GraphProps & { scene: Scene }) {
  const { system, page } = useView();
  const createSvg = () => createSvgFile(<GraphSvg {...graph} />);
  const formats = [
    { label: "SVG", extension: "svg", create: createSvg },
    { label: "PNG", extension: "png", create: async () => createPngFile(await createSvg()) },
    { label: "Mermaid", extension: "mmd", create: () => createMermaidFile(graph.layout, scene.highlighted) },
    { label: "CSV", extension: "csv", create: () => createCsvFile(scene) },
  ];
  const download = useMutation({
    mutationFn: async ({ extension, create }: (typeof formats)[number]) =>
      saveFile(buildFileName([system, page, "graph"], readGraphState(), extension), await create()),
  });
  return (
    <Menu icon={Download} label="Export">
      {formats.map((format) => (
        <button key={format.label} type="button" onClick={() => download.mutate(format)}>
          {format.label}
        </button>
      ))}
      {download.error && <p role="alert">{download.error.message}</p>}
    </Menu>
  );
}
