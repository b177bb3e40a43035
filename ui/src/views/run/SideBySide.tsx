/** Each question's probabilities on two sides. */
import type { Item } from "../../backend";
import { Meter } from "../../components/bars";
import { ItemName } from "../../components/items";
import { percent } from "../../format";
import type { Row } from "./shifts";

const SHOWN = 5;

type Props = { rows: Row[]; names: [string, string]; questions?: string[]; onHover?: (item?: Item) => void };

export function SideBySide({ rows, names, questions = ["kind", "item", "offscreen", "site"], onHover }: Props) {
  return questions.map((question) => {
    const options = rows.filter((row) => row.question === question).slice(0, SHOWN);
    return (
      options.length > 0 && (
        <section key={question} className="section" aria-label={`${question}, side by side`}>
          <header className="sides-row">
            <h3>{question}</h3>
            <span>{names[0]}</span>
            <span>{names[1]}</span>
          </header>
          <div>
            {options.map(({ option, item, left, right }) => (
              // biome-ignore lint/a11y/noStaticElementInteractions: hovering only points at the picture
              <div
                key={`${option} ${left}`}
                className="sides-row"
                onMouseEnter={() => onHover?.(item)}
                onMouseLeave={() => onHover?.()}
              >
                <span className="row">
                  {item ? (
                    <ItemName item={item} />
                  ) : (
                    <span className="clip" title={option}>
                      {option}
                    </span>
                  )}
                </span>
                <Side p={left} tone="muted" />
                <Side p={right} tone="accent" />
              </div>
            ))}
          </div>
        </section>
      )
    );
  });
}

function Side({ p, tone }: { p: number | null; tone: "muted" | "accent" }) {
  if (p === null) return <span className="muted small">not offered</span>;
  return (
    <span className="side">
      <Meter value={p} tone={tone} />
      {percent(p)}
    </span>
  );
}
