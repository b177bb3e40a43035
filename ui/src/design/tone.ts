/** The named colours of tokens.css. */
export type Tone = "accent" | "good" | "warn" | "danger" | "muted" | "ocr" | "ax" | "both";
