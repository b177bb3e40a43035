/** Keys inside the window, written `mod+o`, `shift+l`, `/` or `escape`. `mod` is Ctrl, or Cmd on a Mac. */
import { useEffect, useEffectEvent } from "react";

type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

export function chord({ key, ctrlKey, metaKey, altKey, shiftKey }: Press): string {
  // Some layouts need Shift for a digit or a sign, so it counts only with letters and named keys.
  const shifted = shiftKey && /^\p{L}/u.test(key);
  return [(ctrlKey || metaKey) && "mod", altKey && "alt", shifted && "shift", key.toLowerCase()]
    .filter(Boolean)
    .join("+");
}

/** A text field keeps the keys that edit text. */
export const editsText = (pressed: string) =>
  !/^(escape|f\d+|mod\+(?![acvxyz]$|shift\+z$|arrow|shift\+arrow|backspace).+)$/.test(pressed);

export function useKeys(bindings: Record<string, (() => unknown) | undefined>) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const pressed = chord(event);
    const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
    const act = bindings[pressed];
    if (!act || event.defaultPrevented || (typing && editsText(pressed))) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/** `mod+o` → `Ctrl+O` */
export function keyName(keys: string): string {
  const mod = globalThis.navigator?.platform.startsWith("Mac") ? "Cmd" : "Ctrl";
  return keys.replace(/\b(mod|CommandOrControl|CmdOrCtrl)\b/i, mod).replace(/\b\w/g, (first) => first.toUpperCase());
}
