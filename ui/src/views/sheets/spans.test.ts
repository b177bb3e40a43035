import { expect, test } from "vitest";
import { spans } from "./spans";

const area = { x: 0, y: 100, width: 800, height: 500 };
const after = (distance: number | null, overlap = 0, gap = 0) => ({
  scroll_y: null,
  travel: { distance, area, overlap, gap },
});

test("an overlap starts with its frame, and a gap ends there", () => {
  const frames = [{ scroll_y: 0, travel: null }, after(450, 50), after(530, 0, 30)];
  expect(spans({ frames, area }).map(({ top, seam }) => [top, seam])).toEqual([
    [0, undefined],
    [450, { top: 450, height: 50, isGap: false }],
    [980, { top: 950, height: 30, isGap: true }],
  ]);
});

test("a continued shot starts at the top, and an unmeasured frame claims no seam", () => {
  expect(spans({ frames: [after(450, 50), after(null)], area })).toEqual([
    { top: 0, height: 500 },
    { top: 500, height: 500 },
  ]);
});
