import { expect, test } from "vitest";
import { shortcutOf } from "./shortcut";

const press = (code: string, held = {}) =>
  shortcutOf({ code, ctrlKey: false, altKey: false, shiftKey: false, metaKey: false, ...held });

test("a shortcut is named by its modifiers and its key", () => {
  expect(press("KeyK", { ctrlKey: true, shiftKey: true })).toBe("Ctrl+Shift+K");
  expect(press("Digit1", { metaKey: true })).toBe("Super+1");
  expect(press("F9")).toBe("F9");
});

test("a key that types, or a modifier alone, is no shortcut", () => {
  expect([press("KeyK"), press("KeyK", { shiftKey: true }), press("Tab")]).toEqual([undefined, undefined, undefined]);
  expect(press("ControlLeft", { ctrlKey: true })).toBeUndefined();
});
