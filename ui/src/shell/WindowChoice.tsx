/** Chooses the window to work in: a named one, or whichever is in front. */
import { AppWindow } from "lucide-react";
import { useState } from "react";
import { commands } from "../backend";
import { Choice } from "../components/Choice";
import { useShell } from "./store";
import { useLoaded } from "./useLoaded";

export function WindowChoice({ disabled }: { disabled?: boolean }) {
  const target = useShell((shell) => shell.target);
  const desktop = useShell((shell) => shell.desktop);
  const [looks, setLooks] = useState(0);
  const open = useLoaded(`${desktop} ${looks}`, commands.windows).value ?? [];
  const windows = target && !open.some(({ id }) => id === target.id) ? [target, ...open] : open;
  return (
    <Choice
      label="Window"
      icon={AppWindow}
      disabled={disabled}
      value={target?.id}
      options={[
        [undefined, desktop ? "Front window, private desktop" : "Front window, after a countdown"],
        ...windows.map(({ id, title, app }) => [id, title || app] as const),
      ]}
      onPointerEnter={() => setLooks(looks + 1)}
      onFocus={() => setLooks(looks + 1)}
      onChange={(chosen) => useShell.setState({ target: windows.find(({ id }) => id === chosen) })}
    />
  );
}
