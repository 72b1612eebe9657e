import { TriangleAlert } from "lucide-react";

/** Shows a limitation of the displayed result, if there is one. */
export function CaveatBanner({ text }: { text: string | undefined }) {
  return (
    text && (
      <p className="banner small" data-tone="amber">
        <TriangleAlert size={14} />
        <span>{text}</span>
      </p>
    )
  );
}
