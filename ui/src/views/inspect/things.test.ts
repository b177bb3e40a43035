import { expect, test } from "vitest";
import type { Item } from "../../backend";
import { filterItems, findAgain } from "./things";

const item = (index: number, text: string, more: Partial<Item> = {}) =>
  ({
    index,
    text,
    role: "button",
    source: "ax",
    facts: [],
    value: null,
    box: { x: 0, y: 40 * index, width: 50, height: 20 },
    ...more,
  }) as Item;

const items = [
  item(1, "Café menu", { source: "ocr", role: "text" }),
  item(2, "Buy", { facts: ["in the row of 'Jazz night'"] }),
  item(3, "Buy", { facts: ["in the row of 'Folk trio'"] }),
];
const found = (query: string) => filterItems(items, query, []).map(({ index }) => index);

test("a search needs every word, in text, role or facts, whatever the case and accents", () => {
  expect([found("CAFE"), found("jazz button"), found("buy cafe"), found(" "), found("#3")]).toEqual([
    [1],
    [2],
    [],
    [1, 2, 3],
    [3],
  ]);
});

test("a hidden source stays hidden even when it matches", () => {
  expect(filterItems(items, "menu", ["ocr"])).toEqual([]);
});

test("the selection follows the nearest twin when items are renumbered", () => {
  const old = item(9, "Buy", { box: { x: 0, y: 112, width: 50, height: 20 } });
  expect(findAgain(old, { items, offscreen: [], dropped: [] }, [])).toBe(items[2]);
});
