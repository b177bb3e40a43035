import { type KeyboardEvent, useState } from "react";
import { Button } from "../../components/controls";
import { sentence } from "../../format";
import { keyName } from "../../shell/keys";
import { useShell } from "../../shell/store";
import { Card, Row } from "./fields";
import { shortcutOf } from "./shortcut";
import { edit, type File } from "./store";

type Purpose = keyof File["shortcuts"];

const PURPOSES: [Purpose, string][] = [
  ["capture", "Captures the front window"],
  ["step", "Takes the held action"],
  ["overrule", "Aims the held action at the next option"],
  ["pause", "Pauses or continues a run"],
  ["stop", "Stops a run"],
];

export function Shortcuts({ file }: { file: File }) {
  const [listening, listen] = useState<Purpose>();
  const wayland = useShell((shell) => shell.startup?.wayland);
  const reach = wayland ? "On Wayland they work only from XWayland windows." : "They work from any app.";
  function onKeyDown(event: KeyboardEvent) {
    if (!listening) return;
    const keys = shortcutOf(event);
    if (!keys && event.key !== "Escape") return;
    event.preventDefault();
    listen(undefined);
    if (keys) edit(({ shortcuts }) => Object.assign(shortcuts, { [listening]: keys }));
  }
  return (
    <Card title="Shortcuts" about={`${reach} Click one, then press the new keys.`}>
      {PURPOSES.map(([purpose, does]) => (
        <Row key={purpose} label={sentence(purpose)}>
          <span className="setting-keys">
            <Button
              title={`Change the ${purpose} shortcut`}
              pressed={listening === purpose}
              onClick={({ currentTarget }) => {
                // Safari's engine does not focus a button that is clicked.
                currentTarget.focus();
                listen(purpose);
              }}
              onBlur={() => listen(undefined)}
              onKeyDown={onKeyDown}
            >
              {listening === purpose ? "Press keys…" : keyName(file.shortcuts[purpose])}
            </Button>
          </span>
          <span className="muted">
            {listening === purpose ? "With Ctrl or Alt, or a function key. Esc cancels." : does}
          </span>
        </Row>
      ))}
    </Card>
  );
}
