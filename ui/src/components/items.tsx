/** Items as every view shows them. */
import type { Item, Source } from "../backend";
import type { Tone } from "../design/tone";
import { brief, words } from "../format";
import type { Mark } from "./picture/marks";
import "./items.css";

export const SOURCES: Record<Source, { tone: Tone; meaning: string }> = {
  "ax+ocr": { tone: "both", meaning: "Found by the accessibility tree and by OCR" },
  ax: { tone: "ax", meaning: "Found only by the accessibility tree" },
  ocr: { tone: "ocr", meaning: "Found only by OCR" },
};

export const itemMark = (item: Item): Mark => ({
  box: item.box,
  tone: SOURCES[item.source].tone,
  label: String(item.index),
});

/** A small box in the colour and line that the source has on the picture. */
export function Swatch({ source }: { source: Source }) {
  return <span className="swatch" data-tone={SOURCES[source].tone} aria-hidden />;
}

export function ItemName({ item }: { item: Item }) {
  return (
    <>
      <span className="item-index" data-tone={SOURCES[item.source].tone}>
        {item.index}
      </span>
      <span className="clip item-text" title={[item.text, ...item.facts].join("\n")}>
        <bdi>{item.text || <i className="muted">unnamed</i>}</bdi>
        {item.facts.length > 0 && <span className="item-facts"> {item.facts.map(brief).join(" · ")}</span>}
      </span>
    </>
  );
}

export function ItemRow({ item }: { item: Item }) {
  return (
    <>
      <ItemName item={item} />
      <span className="item-role muted small fixed">{words(item.role)}</span>
      <span className="item-source small" data-tone={SOURCES[item.source].tone}>
        {item.source}
      </span>
    </>
  );
}
