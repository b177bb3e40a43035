/** Numbers and names as people read them. */
import type { Rect, Size } from "./backend";

/** Rounding never turns "unlikely" into "impossible", nor "likely" into "certain". */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${Math.round(share * 100)}%`;
}

export const duration = (ms: number) => (ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

export const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

export const count = (n: number, noun: string) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** `click_item` → `click item` */
export const words = (name: string) => name.replaceAll("_", " ");

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const dimensions = ({ width, height }: Size) => `${width} × ${height}`;

export const place = (box: Rect) => `${dimensions(box)} at ${box.x}, ${box.y}`;
