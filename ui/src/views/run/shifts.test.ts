import { expect, test } from "vitest";
import type { Item } from "../../backend";
import { sideBySide } from "./shifts";

const buy = (index: number, y: number) => ({ index, text: "Buy", box: { x: 0, y, width: 9, height: 9 } }) as Item;
const answered = (items: Item[], item: Record<string, number>) => ({
  probabilities: { kind: {}, site: {}, offscreen: {}, item },
  state: { items, offscreen: [] },
});

test("an item is followed by its place and not its number, and one that is not offered has no probability", () => {
  const rows = sideBySide(answered([buy(1, 10), buy(2, 50)], { 1: 0.9, 2: 0.1 }), answered([buy(1, 50)], { 1: 1 }));
  expect(rows.map(({ item, left, right }) => [item?.box.y, left, right])).toEqual([
    [50, 0.1, 1],
    [10, 0.9, null],
  ]);
});
