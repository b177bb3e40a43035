/** Where the frames of a shot lie on the page. Pure geometry. */
import type { Rect, ShotRecord } from "../../backend";

/** Rows counted from the top of the first frame's scrolling area. A seam is an overlap or a gap above the frame. */
export type Span = { top: number; height: number; seam?: { top: number; height: number; isGap: boolean } };

/** A frame whose distance could not be measured is put right below the one before. */
export function spans({ frames, area }: Pick<ShotRecord, "frames" | "area">): Span[] {
  let top = 0;
  return frames.map(({ travel }, index) => {
    const { height } = travel?.area ?? area;
    // The first frame of a continued shot travelled from a frame of another shot.
    if (!travel || index === 0) return { top, height };
    const { distance, overlap, gap } = travel;
    top += distance ?? height;
    const seam = overlap + gap > 0 ? { top: top - gap, height: overlap + gap, isGap: gap > 0 } : undefined;
    return { top, height, seam };
  });
}

/** Those rows as a box of the panorama. */
export const inPanorama = (area: Rect, rows: { top: number; height: number }): Rect => ({
  ...area,
  y: area.y + rows.top,
  height: rows.height,
});
