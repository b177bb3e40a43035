/** Where a picture lies in the pane that shows it. Pure geometry. */
import type { Point, Rect, Size } from "../../backend";

/** A picture's pixel `p` is shown at `p * scale + (x, y)`. */
export type Viewport = { x: number; y: number; scale: number };

const MARGIN = 16;
const LARGEST_SCALE = 16;

/** The whole picture, centred, and never larger than life. */
export function fitted(picture: Size, pane: Size): Viewport {
  const room = (side: keyof Size) => Math.max(1, pane[side] - 2 * MARGIN) / picture[side];
  return confine({ x: 0, y: 0, scale: Math.min(1, room("width"), room("height")) }, picture, pane);
}

/** Centres a side that fits, and keeps one that does not from leaving the pane. */
export function confine({ x, y, scale }: Viewport, picture: Size, pane: Size): Viewport {
  function along(offset: number, side: keyof Size) {
    const spare = pane[side] - picture[side] * scale;
    return spare >= 2 * MARGIN ? spare / 2 : Math.min(MARGIN, Math.max(spare - MARGIN, offset));
  }
  return { x: along(x, "width"), y: along(y, "height"), scale };
}

/** Changes the scale while the pixel under `anchor` stays where it is. */
export function zoom(view: Viewport, factor: number, anchor: Point, smallest: number): Viewport {
  const scale = Math.max(smallest, Math.min(view.scale * factor, LARGEST_SCALE));
  const by = scale / view.scale;
  return { x: anchor.x - (anchor.x - view.x) * by, y: anchor.y - (anchor.y - view.y) * by, scale };
}

export const toPixel = (view: Viewport, at: Point): Point => ({
  x: Math.floor((at.x - view.x) / view.scale),
  y: Math.floor((at.y - view.y) / view.scale),
});

export const toPane = (view: Viewport, box: Rect): Rect => ({
  x: box.x * view.scale + view.x,
  y: box.y * view.scale + view.y,
  width: box.width * view.scale,
  height: box.height * view.scale,
});

export const centre = (box: Rect): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export const contains = (box: Rect, { x, y }: Point) =>
  x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;

/** The box with these two pixels at opposite corners, cut to the picture. None if it lies outside. */
export function between(a: Point, b: Point, picture: Size): Rect | undefined {
  const [x, y] = [Math.max(0, Math.min(a.x, b.x)), Math.max(0, Math.min(a.y, b.y))];
  const width = Math.min(picture.width, Math.max(a.x, b.x) + 1) - x;
  const height = Math.min(picture.height, Math.max(a.y, b.y) + 1) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** Brings `box` to the middle, unless its own middle is in view already. */
export function reveal(view: Viewport, box: Rect, pane: Size): Viewport {
  const at = centre(toPane(view, box));
  if (contains({ x: 0, y: 0, ...pane }, at)) return view;
  return { ...view, x: view.x + pane.width / 2 - at.x, y: view.y + pane.height / 2 - at.y };
}

/** The smallest thing at a pixel: a button, rather than the row around it. */
export function smallestAt<Thing extends { box: Rect }>(things: readonly Thing[], pixel: Point): Thing | undefined {
  const area = ({ box }: Thing) => box.width * box.height;
  return things.filter(({ box }) => contains(box, pixel)).sort((a, b) => area(a) - area(b))[0];
}
