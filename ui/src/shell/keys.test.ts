import { expect, test } from "vitest";
import { chord, editsText } from "./keys";

const plain = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test("a sign is the same key whether or not the layout needs Shift for it", () => {
  expect(chord({ ...plain, key: "/", shiftKey: true })).toBe("/");
  expect(chord({ ...plain, key: "L", shiftKey: true, metaKey: true })).toBe("mod+shift+l");
});

test("typing and pasting in a field never set off a command", () => {
  expect(["c", "/", "enter", "mod+v", "mod+shift+z"].filter(editsText)).toHaveLength(5);
  expect(["escape", "mod+o", "mod+enter", "mod+1", "f8"].filter(editsText)).toEqual([]);
});
