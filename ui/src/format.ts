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

/** A message from Rust, which ends it with no stop. One that ends in a path or an address is left so. */
export const prose = (message: string) => sentence(message).replace(/(\s[\p{L}\d]+|[)`])$/u, "$1.");

/** An item's fact, where there is room only for what tells it from its namesakes. */
export const brief = (fact: string) => fact.replace(/in the row of '(.*)'$/, (_, row) => row.replaceAll("', '", ", "));

const DATE = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });
export const moment = (time: string) => DATE.format(new Date(time));

export const dimensions = ({ width, height }: Size) => `${width} × ${height}`;

export const place = (box: Rect) => `${dimensions(box)} at ${box.x}, ${box.y}`;
