/** Chooses the window to work in: a named one, or whichever is in front after a countdown. */
import { AppWindow, ChevronDown } from "lucide-react";
import { useState } from "react";
import { commands } from "../backend";
import { useShell } from "./store";
import { useLoaded } from "./useLoaded";

export function WindowChoice({ disabled }: { disabled?: boolean }) {
  const target = useShell((shell) => shell.target);
  const [looks, setLooks] = useState(0);
  const open = useLoaded(String(looks), commands.windows).value ?? [];
  const windows = target && !open.some(({ id }) => id === target.id) ? [target, ...open] : open;
  return (
    <label className="field choice" onPointerEnter={() => setLooks(looks + 1)}>
      <AppWindow size={14} aria-hidden />
      <select
        aria-label="Window"
        disabled={disabled}
        value={target?.id ?? ""}
        onFocus={() => setLooks(looks + 1)}
        onChange={(event) => useShell.setState({ target: windows.find(({ id }) => String(id) === event.target.value) })}
      >
        <option value="">Front window, after a countdown</option>
        {windows.map(({ id, title, app }) => (
          <option key={id} value={id}>
            {title || app}
          </option>
        ))}
      </select>
      <ChevronDown size={14} aria-hidden />
    </label>
  );
}
