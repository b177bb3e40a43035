/** Buttons, fields and the bar that holds them. */
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { Tone } from "../design/tone";
import "./controls.css";

type ButtonProps = ComponentProps<"button"> & {
  icon?: LucideIcon;
  variant?: "plain" | "primary" | "danger" | "quiet";
  /** Makes it a toggle. */
  pressed?: boolean;
};

/** One with no children needs a `title`, which also names it. */
export function Button({ icon: Icon, variant = "plain", pressed, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${variant}`}
      aria-pressed={pressed}
      aria-label={children ? undefined : rest.title}
      {...rest}
    >
      {Icon && <Icon size={14} aria-hidden />}
      {children && <span className="row">{children}</span>}
    </button>
  );
}

type FieldProps = Omit<ComponentProps<"input">, "onChange"> & {
  label: string;
  icon?: LucideIcon;
  onChange: (value: string) => void;
};

export function Field({ label, icon: Icon, onChange, children, ...rest }: FieldProps) {
  return (
    <label className="field">
      {Icon && <Icon size={14} aria-hidden />}
      <input
        aria-label={label}
        spellCheck={false}
        autoComplete="off"
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
      {children}
    </label>
  );
}

export function Toolbar({ children }: { children: ReactNode }) {
  return <div className="toolbar">{children}</div>;
}

export function Divider() {
  return <span className="divider" />;
}

export function Badge({ tone = "muted", title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {children}
    </span>
  );
}
