/** Exact text, such as a payload, to read and copy. */
import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./controls";
import "./Code.css";

export function Code({ text, children }: { text: string; children: ReactNode }) {
  return (
    <>
      <div className="code-bar row muted small">
        <span className="grow clip">{children}</span>
        <CopyButton text={text} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls with the arrow keys */}
      <pre className="code mono scroll grow selectable" tabIndex={0}>
        {text}
      </pre>
    </>
  );
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [copied, setCopied] = useState<string>();
  return (
    <Button
      variant="quiet"
      icon={copied === text ? Check : Copy}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}
    >
      {copied === text ? "Copied" : label}
    </Button>
  );
}
