/** The one door to Rust. Commands reject with a `Problem`. */
import { convertFileSrc } from "@tauri-apps/api/core";
import { getCurrentWebview } from "@tauri-apps/api/webview";
import type { PictureRef, Problem } from "./bindings";

export type * from "./bindings";
export { commands, events } from "./bindings";

export const pictureUrl = (picture: PictureRef) => convertFileSrc(String(picture.id), "picture");

/** A small copy, scaled well, for strips and lists. */
export const thumbnailUrl = (picture: PictureRef) => `${pictureUrl(picture)}?thumbnail`;

/** Anything else that was thrown is a fault of ours. */
export function asProblem(thrown: unknown): Problem {
  const isProblem = typeof thrown === "object" && thrown !== null && "code" in thrown && "message" in thrown;
  return isProblem ? (thrown as Problem) : { code: "internal", message: String(thrown) };
}

export function onFileDrag(listener: { hover: (over: boolean) => void; drop: (paths: string[]) => void }) {
  return getCurrentWebview().onDragDropEvent(({ payload }) => {
    listener.hover(payload.type === "enter" || payload.type === "over");
    if (payload.type === "drop") listener.drop(payload.paths);
  });
}
