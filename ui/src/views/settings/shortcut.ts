type Press = Pick<KeyboardEvent, "code" | "ctrlKey" | "altKey" | "shiftKey" | "metaKey">;

/** The global shortcut that a key press stands for. None for a press that would take a key away from typing. */
export function shortcutOf({ code, ctrlKey, altKey, shiftKey, metaKey }: Press): string | undefined {
  if (/^(Control|Alt|Shift|Meta|OS|$)/.test(code)) return undefined;
  if (!(ctrlKey || altKey || metaKey || /^(F\d+|Pause)$/.test(code))) return undefined;
  const held = [ctrlKey && "Ctrl", altKey && "Alt", shiftKey && "Shift", metaKey && "Super"].filter(Boolean);
  return [...held, code.replace(/^(Key|Digit)/, "")].join("+");
}
