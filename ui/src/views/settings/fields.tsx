/** The rows and inputs of the settings page. */
import { type ReactNode, useId, useState } from "react";
import type { Layer } from "../../backend";
import { Badge, Field } from "../../components/controls";
import { useSettings } from "./store";

export const where = (layer: Layer) => (layer === "dotenv" ? ".env" : "the environment");

export function Card({ title, about, children }: { title: string; about?: ReactNode; children: ReactNode }) {
  return (
    <section className="setting-card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {about && <p className="muted">{about}</p>}
      </header>
      <div className="setting-rows">{children}</div>
    </section>
  );
}

/** If `variable` is set, it wins, and the row says so in place of its input. */
export function Row(props: { label: string; hint?: ReactNode; variable?: string; children: ReactNode }) {
  const layer = useSettings(({ now }) => now?.variables.find(([name]) => name === props.variable)?.[1]);
  return (
    <div className="setting-row">
      <span className="clip">{props.label}</span>
      <div className="row">{layer ? <SetBy name={props.variable} layer={layer} /> : props.children}</div>
      {props.hint && <p className="muted small">{props.hint}</p>}
    </div>
  );
}

export function SetBy({ name, layer }: { name?: string; layer: Layer }) {
  return (
    <span className="row muted">
      Set by <Badge tone="accent">{name}</Badge> in {where(layer)}
    </span>
  );
}

type TextProps = {
  label: string;
  value: string | null;
  placeholder?: string;
  /** Gets null for an empty field, and resolves to whether it was taken. */
  save: (value: string | null) => Promise<boolean>;
  pattern?: RegExp;
};

/** Saves on Enter or on leaving. What was refused stays, marked, until it is mended or Escape drops it. */
export function Text({ label, value, placeholder, save, pattern }: TextProps) {
  const [draft, setDraft] = useState<{ text: string; refused?: boolean }>();
  async function commit() {
    if (!draft) return;
    const text = draft.text.trim() || null;
    const taken = text === value || ((!text || !pattern || pattern.test(text)) && (await save(text)));
    setDraft((latest) => (latest !== draft ? latest : taken ? undefined : { ...draft, refused: true }));
  }
  return (
    <Field
      label={label}
      value={draft?.text ?? value ?? ""}
      placeholder={placeholder}
      aria-invalid={draft?.refused}
      onChange={(text) => setDraft({ text })}
      onBlur={commit}
      onKeyDown={({ key }) => (key === "Enter" ? commit() : key === "Escape" && setDraft(undefined))}
    />
  );
}

type WholeProps = {
  label: string;
  value: number | null;
  usual?: number | null;
  unit: string;
  save: (value: number | null) => Promise<boolean>;
};

export function Whole({ label, value, usual, unit, save }: WholeProps) {
  return (
    <span className="row setting-number">
      <Text
        label={label}
        value={value?.toString() ?? null}
        placeholder={usual?.toString()}
        pattern={/^\d{1,9}$/}
        save={(text) => save(text ? Number(text) : null)}
      />
      <span className="muted">{unit}</span>
    </span>
  );
}

type ChoiceProps<T> = { label: string; value: T; options: [T, string][]; save: (value: T) => unknown };

export function Choice<T>({ label, value, options, save }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div className="setting-choice" role="radiogroup" aria-label={label}>
      {options.map(([option, title]) => (
        <label key={title}>
          <input type="radio" name={name} aria-label={title} checked={option === value} onChange={() => save(option)} />
          {title}
        </label>
      ))}
    </div>
  );
}

export function Check({ value, save, children }: { value: boolean; save: (on: boolean) => unknown; children: string }) {
  return (
    <label className="row">
      <input type="checkbox" aria-label={children} checked={value} onChange={({ target }) => save(target.checked)} />
      {children}
    </label>
  );
}
