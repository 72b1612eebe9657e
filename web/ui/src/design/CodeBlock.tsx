import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./controls";

/** Preformatted text with a copy button. Browsers expose the clipboard only on loopback and over HTTPS. */
export function CodeBlock({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return (
    <div className="code-block">
      <pre>{text}</pre>
      {isSecureContext && <IconButton icon={copied ? Check : Copy} label={copied ? "Copied" : "Copy"} onClick={copy} />}
    </div>
  );
}
