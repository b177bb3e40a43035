/** Quantities as lengths: probabilities, confidence and time. */
import { type ReactNode, useState } from "react";
import type { Distribution } from "../backend";
import type { Tone } from "../design/tone";
import { duration, percent } from "../format";
import "./bars.css";

/** `value` and `threshold` run from 0 to 1. */
export function Meter({ value, threshold, tone = "accent" }: { value: number; threshold?: number; tone?: Tone }) {
  return (
    <span className="meter" data-tone={tone} aria-hidden>
      <span className="meter-fill" style={{ width: `${value * 100}%` }} />
      {threshold !== undefined && <span className="meter-threshold" style={{ left: `${threshold * 100}%` }} />}
    </span>
  );
}

/** The options from most to least likely. */
export const ranked = (distribution: Distribution) => Object.entries(distribution).sort((a, b) => b[1] - a[1]);

type BarsProps = {
  distribution: Distribution;
  describe: (option: string) => ReactNode;
  /** Whether the action rests on this question; its winner is then coloured. */
  decisive?: boolean;
  onHover?: (option: string | undefined) => void;
  onSelect?: (option: string) => void;
};

const FIRST_BARS = 4;
const MORE_BARS = 20;

export function ProbabilityBars({ distribution, describe, decisive = true, onHover, onSelect }: BarsProps) {
  const [shown, setShown] = useState(FIRST_BARS);
  const options = ranked(distribution);
  const rest = options.slice(shown);
  const Row = onSelect ? "button" : "div";
  return (
    <div className="bars">
      {options.slice(0, shown).map(([option, p], rank) => (
        <Row
          key={option}
          className={rank === 0 && decisive ? "bar picked" : "bar"}
          title={p.toFixed(4)}
          onClick={() => onSelect?.(option)}
          onMouseEnter={() => onHover?.(option)}
          onMouseLeave={() => onHover?.(undefined)}
        >
          <span className="row clip">{describe(option)}</span>
          <Meter value={p} tone={rank === 0 && decisive ? "accent" : "muted"} />
          <span>{percent(p)}</span>
        </Row>
      ))}
      {rest.length > 0 && (
        <button type="button" className="bar muted small" onClick={() => setShown(shown + MORE_BARS)}>
          <span>{rest.length} more…</span>
          <span />
          <span>{percent(rest.reduce((sum, [, p]) => sum + p, 0))}</span>
        </button>
      )}
    </div>
  );
}

export function TimingBars({ ms }: { ms: Record<string, number> }) {
  const longest = Math.max(1, ...Object.values(ms));
  return (
    <div className="bars">
      {Object.entries(ms).map(([stage, spent]) => (
        <div key={stage} className="bar timing">
          <span>{stage}</span>
          <Meter value={spent / longest} tone="muted" />
          <span>{duration(spent)}</span>
        </div>
      ))}
    </div>
  );
}
