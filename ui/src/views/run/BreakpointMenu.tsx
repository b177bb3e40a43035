/** The toolbar's menu of breakpoints, and of attaching to the user's own agent. */
import { CircleDot, X } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import type { Breakpoint, Kind } from "../../backend";
import { Button, Field } from "../../components/controls";
import { Section } from "../../components/panels";
import { words } from "../../format";
import { attach, useAgent } from "./agent";
import { isSame, setBreakpoint, useBreakpoints } from "./breakpoints";

const KINDS: Kind[] = [
  ...(["click_item", "double_click_item", "right_click_item", "hover_item", "press_offscreen"] as const),
  ...(["type_text", "type_email", "press_enter", "press_escape", "use_browser", "go_back"] as const),
  ...(["scroll_down", "scroll_up", "wait", "done", "none"] as const),
];

export function BreakpointMenu() {
  const id = useId();
  const { breakpoints } = useBreakpoints();
  const { attached, everyCall } = useAgent();
  const has = (breakpoint: Breakpoint) => breakpoints.some(isSame(breakpoint));
  const limit = breakpoints.find((breakpoint) => breakpoint.on === "confidence_under")?.value;
  const [lastLimit, setLastLimit] = useState(limit ?? 0.8);
  const [text, setText] = useState("");

  function setLimit(value: number, on = true) {
    setLastLimit(value);
    setBreakpoint({ on: "confidence_under", value }, on);
  }
  function addText() {
    if (text.trim()) setBreakpoint({ on: "text", value: text.trim() }, true);
    setText("");
  }
  return (
    <>
      <Button icon={CircleDot} popoverTarget={id} pressed={breakpoints.length > 0} aria-label="Breakpoints">
        <span className="roomy">Breakpoints</span>
        {breakpoints.length > 0 && <span>{breakpoints.length}</span>}
      </Button>
      <div id={id} popover="auto" className="menu">
        <Section title="Hold when">
          <div className="row">
            <Check checked={limit !== undefined} onChange={(on) => setLimit(lastLimit, on)}>
              Confidence is under {Math.round(lastLimit * 100)}%
            </Check>
            <input
              type="range"
              aria-label="Confidence limit"
              min={0.05}
              max={1}
              step={0.05}
              value={lastLimit}
              onChange={({ target }) => setLimit(target.valueAsNumber)}
            />
          </div>
          <Check checked={has({ on: "handoff" })} onChange={(on) => setBreakpoint({ on: "handoff" }, on)}>
            The classifier is about to stop or hand off
          </Check>
        </Section>
        <Section title="Hold before">
          <div className="chips">
            {KINDS.map((value) => (
              <Button
                key={value}
                pressed={has({ on: "kind", value })}
                onClick={() => setBreakpoint({ on: "kind", value }, !has({ on: "kind", value }))}
              >
                {words(value.replace("_item", ""))}
              </Button>
            ))}
          </div>
        </Section>
        <Section title="Hold when the screen shows">
          <div className="row">
            <Field
              label="Text on screen"
              placeholder="Any text, such as Error"
              value={text}
              onChange={setText}
              onKeyDown={({ key }) => key === "Enter" && addText()}
            />
            <Button disabled={!text.trim()} onClick={addText}>
              Add
            </Button>
          </div>
          <div className="chips">
            {breakpoints
              .filter((breakpoint) => breakpoint.on === "text")
              .map((breakpoint) => (
                <Button
                  key={breakpoint.value}
                  pressed
                  icon={X}
                  title="Remove"
                  onClick={() => setBreakpoint(breakpoint, false)}
                >
                  {breakpoint.value}
                </Button>
              ))}
          </div>
        </Section>
        <Section title="Your own agent">
          <Check checked={attached} onChange={(attached) => attach({ attached })}>
            Attach to clicker mcp
          </Check>
          <Check
            checked={attached && everyCall}
            onChange={(everyCall) => attach({ everyCall, attached: attached || everyCall })}
          >
            Hold every call that sends input
          </Check>
          <p className="muted small">Breakpoints on an action or on text hold its calls too.</p>
        </Section>
      </div>
    </>
  );
}

function Check({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: (on: boolean) => void;
  children: ReactNode;
}) {
  return (
    <label className="row grow">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {children}
    </label>
  );
}
