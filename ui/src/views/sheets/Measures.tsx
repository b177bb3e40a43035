/** What was measured of a shot: its cost, and how far each frame lies below the last. */
import type { ShotFrame, ShotRecord } from "../../backend";
import { Meter } from "../../components/bars";
import { Badge } from "../../components/controls";
import { Facts, Section } from "../../components/panels";
import { count, percent } from "../../format";
import { spans } from "./spans";
import { useSheets } from "./store";

const number = (n: number) => n.toLocaleString("en");

export function Measures({ record }: { record: ShotRecord }) {
  const { tokens, separate_tokens, frames, text_height, url, window } = record;
  const saved = 1 - tokens / separate_tokens;
  const most = Math.max(tokens, separate_tokens);
  return (
    <div className="scroll grow">
      <Section title="Tokens, estimated" aside={saved >= 0.01 && <Badge tone="good">{percent(saved)} saved</Badge>}>
        <div className="bars">
          <div className="bar timing picked">
            <span>This sheet</span>
            <Meter value={tokens / most} />
            <span>{number(tokens)}</span>
          </div>
          <div className="bar timing">
            <span>{count(frames.length, "plain shot")}</span>
            <Meter value={separate_tokens / most} tone="muted" />
            <span>{number(separate_tokens)}</span>
          </div>
        </div>
      </Section>
      <Section title="Scrolling" aside={record.at_bottom && <Badge>Reached the bottom</Badge>}>
        <Distances record={record} />
      </Section>
      <Section title="About">
        <Facts
          of={{
            Letters: text_height !== null && `${text_height} px tall in the sheet`,
            App: window.app,
            Address: url && (
              <div className="clip" title={url}>
                {url}
              </div>
            ),
          }}
        />
      </Section>
    </div>
  );
}

function Distances({ record }: { record: ShotRecord }) {
  const shown = useSheets(({ side, frame }) => side === "compare" && frame);
  const laid = spans(record);
  const whole = Math.max(1, ...laid.map(({ top, height }) => top + height));
  const along = (rows: { top: number; height: number }) => ({
    left: `${(100 * rows.top) / whole}%`,
    width: `${(100 * rows.height) / whole}%`,
  });
  return (
    <div className="bars">
      {record.frames.map((frame, index) => {
        const span = laid[index];
        return (
          <button
            // biome-ignore lint/suspicious/noArrayIndexKey: a frame is known by its place
            key={index}
            type="button"
            className={index === shown ? "bar distance picked" : "bar distance"}
            title={`Compare frame ${index + 1} with the sheet`}
            onClick={() => useSheets.setState({ side: "compare", frame: index })}
          >
            <span>{index + 1}</span>
            <span className="distance-track" aria-hidden>
              {span && <span data-tone="muted" style={along(span)} />}
              {span?.seam && <span data-tone={span.seam.isGap ? "danger" : "good"} style={along(span.seam)} />}
            </span>
            <span>{frame.scroll_y === null ? "unknown" : `${number(frame.scroll_y)} px`}</span>
            <Seam frame={frame} />
          </button>
        );
      })}
    </div>
  );
}

function Seam({ frame: { travel } }: { frame: ShotFrame }) {
  if (!travel) return <span className="muted small">start</span>;
  const { distance, overlap, gap } = travel;
  const [tone, said] =
    distance === null
      ? ["warn", "not measured"]
      : gap > 0
        ? ["danger", `${gap} px gap`]
        : ["good", `${overlap} px overlap`];
  return (
    <span className="distance-seam small" data-tone={tone}>
      {said}
    </span>
  );
}
