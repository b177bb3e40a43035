import { expect, test } from "vitest";
import { between, centre, confine, contains, fitted, reveal, smallestAt, toPane, toPixel, zoom } from "./viewport";

const pane = { width: 600, height: 500 };
const pictures = [
  { width: 1280, height: 816 },
  { width: 900, height: 20000 },
  { width: 40, height: 30 },
];

test.each(pictures)("a fitted $width × $height picture is whole, centred and not enlarged", (picture) => {
  const shown = toPane(fitted(picture, pane), { x: 0, y: 0, ...picture });
  expect(Math.min(shown.x, shown.y)).toBeGreaterThan(0);
  expect(shown.width).toBeLessThanOrEqual(picture.width);
  expect(centre(shown).x).toBeCloseTo(300);
  expect(centre(shown).y).toBeCloseTo(250);
});

test.each([0.5, 1.25, 7, 1000])("zooming by %d keeps the pixel under the pointer", (factor) => {
  const [view, anchor] = [
    { x: -40, y: 12, scale: 0.7 },
    { x: 211, y: 97 },
  ];
  expect(toPixel(zoom(view, factor, anchor, 0.1), anchor)).toEqual(toPixel(view, anchor));
});

test("a picture cannot be dragged out of its pane", () => {
  const view = confine({ x: 9000, y: -9000, scale: 2 }, { width: 1280, height: 816 }, pane);
  expect(toPixel(view, { x: 20, y: 480 })).toEqual({ x: 2, y: 814 });
});

test("revealing moves only for a box that is out of view", () => {
  const view = { x: 0, y: 0, scale: 2 };
  const far = { x: 900, y: 700, width: 40, height: 20 };
  expect(reveal(view, { ...far, x: 10, y: 10 }, pane)).toBe(view);
  expect(contains({ x: 0, y: 0, ...pane }, toPane(reveal(view, far, pane), far))).toBe(true);
});

test("the smallest of nested boxes is the one hit", () => {
  const row = { box: { x: 0, y: 0, width: 500, height: 40 } };
  const button = { box: { x: 400, y: 5, width: 60, height: 30 } };
  expect([410, 460, 500].map((x) => smallestAt([row, button], { x, y: 10 }))).toEqual([button, row, undefined]);
});

test("a box drawn in any direction holds both its corners, and stays in the picture", () => {
  const size = { width: 100, height: 50 };
  expect(between({ x: 30, y: 5 }, { x: 10, y: 20 }, size)).toEqual({ x: 10, y: 5, width: 21, height: 16 });
  expect(between({ x: -9, y: -9 }, { x: 500, y: 500 }, size)).toEqual({ x: 0, y: 0, ...size });
  expect(between({ x: 100, y: 5 }, { x: 140, y: 20 }, size)).toBeUndefined();
});
