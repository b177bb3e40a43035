/** A screened image: its pixels with boxes, the snapshot of a closer look, and what was found in it. */
import { Bot, SquareDashed } from "lucide-react";
import { useMemo, useState } from "react";
import type { FindResult, ImageLook, ImageReport, PictureRef, Rect, TextLine } from "../../backend";
import { CopyButton } from "../../components/Code";
import { Badge, Button } from "../../components/controls";
import { Hint, Notice } from "../../components/feedback";
import { List } from "../../components/List";
import { Facts, Section, Split } from "../../components/panels";
import type { Mark } from "../../components/picture/marks";
import { Picture } from "../../components/picture/Picture";
import { smallestAt } from "../../components/picture/viewport";
import { count, dimensions, percent, place, prose, sentence } from "../../format";
import { useKeys } from "../../shell/keys";
import { looksCloser } from "./Asking";
import { ask, type OpenImage } from "./store";

/** A line, a finding or a match. */
type Boxed = { box: Rect };
type Pointing = { selected?: Boxed; hovered?: Boxed; onSelect: (to: Boxed) => void; onHover: (to?: Boxed) => void };

export function Reading({ image, look, whole }: { image: OpenImage; look: ImageLook; whole: PictureRef }) {
  const { report, snapshot } = look;
  const blocked = report.status === "blocked";
  const closer = looksCloser(image.request);
  const [drawing, setDrawing] = useState(false);
  const [peeking, peek] = useState(false);
  const [pointed, point] = useState<{ report: ImageReport; selected?: Boxed; hovered?: Boxed }>();
  // What was pointed at in an earlier report is not in this one.
  const { selected, hovered } = pointed?.report === report ? pointed : { selected: undefined, hovered: undefined };
  const onSelect = (selected?: Boxed) => point({ report, selected, hovered });
  const onHover = (hovered?: Boxed) => point({ report, selected, hovered });
  const pointing = { selected, hovered, onSelect, onHover };
  useKeys({ d: () => setDrawing(!blocked && !drawing), s: () => peek(!peeking) });

  const things: Boxed[] = blocked ? report.findings : report.lines;
  const marks = useMemo(() => marksOf(report, closer), [report, closer]);
  const highlights = [hovered, selected].flatMap((thing): Mark[] =>
    thing ? [{ box: thing.box, tone: blocked ? "danger" : "accent", strong: true }] : [],
  );
  function onDraw({ x, y, width, height }: Rect) {
    setDrawing(false);
    ask(image.id, { region: [x, y, width, height].join() });
  }

  const panel = (
    <>
      <Verdict report={report} />
      {report.find && <Matches find={report.find} {...pointing} />}
      {blocked ? <Findings report={report} {...pointing} /> : <Lines report={report} {...pointing} />}
    </>
  );
  return (
    <Split name="image panel" side="right" size={340} panel={panel}>
      <Picture
        picture={whole}
        label="The image"
        marks={marks}
        highlights={highlights}
        focus={(selected ?? report.find?.best)?.box}
        onHover={(pixel) => onHover(pixel && smallestAt(things, pixel))}
        onPick={(pixel) => onSelect(smallestAt(things, pixel))}
        onDraw={drawing ? onDraw : undefined}
      >
        <span className="clip grow">
          <strong>{image.name}</strong> <span className="muted">{dimensions(whole.size)}</span>
        </span>
        {snapshot && !closer && (
          <Button
            variant="quiet"
            icon={Bot}
            title="Show what a model would get (S)"
            pressed={peeking}
            onClick={() => peek(!peeking)}
          >
            Snapshot
          </Button>
        )}
        {!blocked && (
          <Button
            variant="quiet"
            icon={SquareDashed}
            title="Drag over the image to choose a region (D)"
            pressed={drawing}
            onClick={() => setDrawing(!drawing)}
          >
            Draw a box
          </Button>
        )}
      </Picture>
      {(closer || peeking) && snapshot && (
        <div className="image-snapshot column">
          <Picture picture={snapshot} label="The snapshot">
            <span className="clip">
              <strong>Snapshot</strong>{" "}
              <span className="muted">{dimensions(snapshot.size)}, as a model would get it</span>
            </span>
          </Picture>
        </div>
      )}
    </Split>
  );
}

function marksOf({ findings, lines, find, shown }: ImageReport, closer: boolean): Mark[] {
  return [
    ...findings.map(({ box, rule }): Mark => ({ box, tone: "danger", label: rule, strong: true })),
    ...lines.map(({ box, doubtful }): Mark => ({ box, tone: doubtful ? "ocr" : "muted" })),
    ...(closer && shown ? [{ box: shown, tone: "accent", heat: 0.02, label: "Snapshot" } as const] : []),
    ...(find?.near ?? []).map(({ box }): Mark => ({ box, tone: "warn", heat: 0.2 })),
    ...(find?.best ? [{ box: find.best.box, tone: "good", strong: true } as const] : []),
  ];
}

function Verdict({ report }: { report: ImageReport }) {
  const { status, reason, width, height, shown, original, ocr_engine, notes } = report;
  const isPart = shown && (shown.width !== original?.width || shown.height !== original.height);
  return (
    <section className="fixed" aria-label="Verdict">
      {status === "ok" ? (
        <Notice tone="good" title="Passed.">
          The guard found no secret.
        </Notice>
      ) : (
        <Notice tone="danger" title={status === "blocked" ? "Blocked." : undefined}>
          {sentence(reason ?? "")}
        </Notice>
      )}
      {notes.map((note) => (
        <Notice key={note} tone="warn">
          {prose(note)}
        </Notice>
      ))}
      {width && height && (
        <div className="section image-facts">
          <Facts
            of={{ Snapshot: dimensions({ width, height }), Shows: isPart && place(shown), "Read by": ocr_engine }}
          />
        </div>
      )}
    </section>
  );
}

function Matches({ find: { best, near }, selected, onSelect, onHover }: { find: FindResult } & Pointing) {
  return (
    <div className="image-facts fixed">
      <Section title={best ? "Found" : "Not found"}>
        {!best && <p className="muted">{near.length > 0 ? "These came closest:" : "No text here is like it."}</p>}
        <div className="bars">
          {[...(best ? [best] : []), ...near].map((match) => (
            <button
              key={place(match.box)}
              type="button"
              className={match === (selected ?? best) ? "bar match picked" : "bar match"}
              onClick={() => onSelect(match)}
              onMouseEnter={() => onHover(match)}
              onMouseLeave={() => onHover(undefined)}
            >
              <span className="clip">{match.text}</span>
              <span className="muted small">{percent(match.score)} alike</span>
            </button>
          ))}
        </div>
      </Section>
    </div>
  );
}

function Findings({ report: { findings }, selected, hovered, ...rest }: { report: ImageReport } & Pointing) {
  return (
    <>
      <div className="code-bar row muted small">{count(findings.length, "finding")}, covered in the picture</div>
      <List
        label="Findings"
        rows={findings}
        selected={findings.find((finding) => finding === selected)}
        hovered={findings.find((finding) => finding === hovered)}
        {...rest}
        render={({ rule, box }) => (
          <>
            <span className="clip grow">{rule}</span>
            <span className="muted small fixed">{place(box)}</span>
          </>
        )}
      />
    </>
  );
}

function Lines({ report: { lines, text }, selected, hovered, ...rest }: { report: ImageReport } & Pointing) {
  const line = lines.find((line) => line === selected);
  const doubtful = lines.filter(({ doubtful }) => doubtful).length;
  if (text === null) return null;
  if (lines.length === 0) return <Hint>No text was found here.</Hint>;
  return (
    <>
      <div className="code-bar row muted small">
        <span className="grow clip">
          {count(lines.length, "line")}
          {doubtful > 0 && `, ${doubtful} doubtful`}
        </span>
        {line && <CopyButton text={line.text} label="Copy line" />}
        <CopyButton text={text} label="Copy all" />
      </div>
      <List
        label="Text"
        rows={lines}
        selected={line}
        hovered={lines.find((line) => line === hovered)}
        {...rest}
        render={LineRow}
      />
    </>
  );
}

const LineRow = ({ text, doubtful }: TextLine) => (
  <>
    <span className="clip grow" title={text}>
      {text}
    </span>
    {doubtful && (
      <Badge tone="ocr" title="OCR is unsure of this line. Check it against the picture.">
        doubtful
      </Badge>
    )}
  </>
);
