/** One of a few options, from a list that drops down. */
import { ChevronDown, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import "./controls.css";

type Props<Value> = Omit<ComponentProps<"select">, "onChange" | "value"> & {
  label: string;
  icon: LucideIcon;
  width?: number;
  value: Value;
  options: readonly (readonly [value: Value, title: string])[];
  onChange: (value: Value) => void;
};

export function Choice<Value>({ label, icon: Icon, width, value, options, onChange, ...rest }: Props<Value>) {
  return (
    <label className="field choice" style={{ flexBasis: width }}>
      <Icon size={14} aria-hidden />
      <select
        aria-label={label}
        value={String(value)}
        onChange={(event) => {
          const chosen = options[event.target.selectedIndex];
          if (chosen) onChange(chosen[0]);
        }}
        {...rest}
      >
        {options.map(([value, title]) => (
          <option key={String(value)} value={String(value)}>
            {title}
          </option>
        ))}
      </select>
      <ChevronDown size={14} aria-hidden />
    </label>
  );
}
