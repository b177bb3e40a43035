/** Ways to divide a view: tabs, a movable split, titled sections and tables of facts. */
import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import "./panels.css";

export type Tab<Id extends string> = { id: Id; title: string; count?: number; content: ReactNode };
type TabsProps<Id extends string> = { label: string; tabs: Tab<Id>[]; active: Id; onChange: (id: Id) => void };

export function Tabs<Id extends string>({ label, tabs, active, onChange }: TabsProps<Id>) {
  const at = Math.max(
    0,
    tabs.findIndex((tab) => tab.id === active),
  );
  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = by && event.currentTarget.children[(at + by + tabs.length) % tabs.length];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
    next.click();
  }
  return (
    <div className="column grow">
      <div className="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map((tab, index) => (
          <button
            key={tab.id}
            type="button"
            role="tab"
            aria-selected={index === at}
            tabIndex={index === at ? 0 : -1}
            onClick={() => onChange(tab.id)}
          >
            {tab.title}
            {tab.count !== undefined && <span className="tab-count">{tab.count}</span>}
          </button>
        ))}
      </div>
      <div key={tabs[at]?.id} className="column grow" role="tabpanel" aria-label={tabs[at]?.title}>
        {tabs[at]?.content}
      </div>
    </div>
  );
}

type SplitProps = {
  /** Names the panel, and the size remembered for it. */
  name: string;
  side: "right" | "bottom";
  size: number;
  panel: ReactNode;
  children: ReactNode;
};

const SMALLEST_PANE = 120;

/** `children` take the room that `panel` leaves. */
export function Split({ name, side, size: initial, panel, children }: SplitProps) {
  const whole = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState(() => Number(localStorage.getItem(`split:${name}`)) || initial);
  const wide = side === "right";

  function resize(wanted: (bounds: DOMRect) => number) {
    const bounds = whole.current?.getBoundingClientRect();
    if (!bounds) return;
    const next = Math.max(
      SMALLEST_PANE,
      Math.min(wanted(bounds), (wide ? bounds.width : bounds.height) - SMALLEST_PANE),
    );
    localStorage.setItem(`split:${name}`, String(next));
    setSize(next);
  }
  function onPointerMove(event: PointerEvent) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    resize((bounds) => (wide ? bounds.right - event.clientX : bounds.bottom - event.clientY));
  }
  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowLeft: 24, ArrowUp: 24, ArrowRight: -24, ArrowDown: -24 }[event.key];
    if (!by) return;
    event.preventDefault();
    resize(() => size + by);
  }

  return (
    <div ref={whole} className={`split ${side}`}>
      <div className="column grow">{children}</div>
      <hr
        tabIndex={0}
        aria-label={`Resize the ${name}`}
        aria-orientation={wide ? "vertical" : "horizontal"}
        aria-valuenow={size}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={onPointerMove}
        onKeyDown={onKeyDown}
      />
      <section className="column" aria-label={name} style={{ flexBasis: size }}>
        {panel}
      </section>
    </div>
  );
}

export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="section" aria-label={title}>
      <header className="row">
        <h3 className="grow clip">{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Names and values, leaving out those with nothing to say. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(of)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="selectable">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
