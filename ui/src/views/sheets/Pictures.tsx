/** A shot three ways: the sheet, a frame in it beside that frame at full size, and the panorama. */
import { type ReactNode, useMemo } from "react";
import { commands, type FramePictures, type SavedShot, type ShotRecord } from "../../backend";
import { Button } from "../../components/controls";
import { Hint } from "../../components/feedback";
import { Tabs } from "../../components/panels";
import type { Mark } from "../../components/picture/marks";
import { Picture, useViewport } from "../../components/picture/Picture";
import { dimensions, prose } from "../../format";
import { useKeys } from "../../shell/keys";
import { useLoaded } from "../../shell/useLoaded";
import { inPanorama, spans } from "./spans";
import { useSheets } from "./store";

export function Pictures({ shot: { folder, record } }: { shot: SavedShot }) {
  const side = useSheets((state) => state.side);
  const { value: pictures, problem } = useLoaded(folder, () => commands.shotPictures(folder));
  const seams = useMemo(() => seamMarks(record), [record]);
  if (problem) return <Hint>{prose(problem.message)}</Hint>;

  const sheet = pictures && (
    <Picture picture={pictures.sheet} label="The sheet">
      <Title name={record.window.title}>{dimensions(record.sheet_size)}, as the model gets it</Title>
    </Picture>
  );
  const panorama = pictures?.panorama ? (
    <Picture picture={pictures.panorama} label="The panorama" marks={seams}>
      <Title name={record.window.title}>{dimensions(pictures.panorama.size)}, with each row once</Title>
    </Picture>
  ) : (
    pictures && <Hint>A distance could not be measured, so a panorama would lose or repeat rows.</Hint>
  );
  return (
    <Tabs
      label="The shot"
      active={side}
      onChange={(side) => useSheets.setState({ side })}
      tabs={[
        { id: "sheet", title: "Sheet", content: sheet },
        {
          id: "compare",
          title: "Frames",
          count: record.frames.length,
          content: pictures && <Compare record={record} frames={pictures.frames} />,
        },
        { id: "panorama", title: "Panorama", content: panorama },
      ]}
    />
  );
}

function Title({ name, children }: { name: string; children: ReactNode }) {
  return (
    <span className="clip">
      <strong>{name}</strong> <span className="muted">{children}</span>
    </span>
  );
}

const seamMarks = (record: ShotRecord): Mark[] =>
  spans(record).flatMap(({ seam }) =>
    seam
      ? {
          box: inPanorama(record.area, seam),
          tone: seam.isGap ? "danger" : "good",
          heat: 0.1,
          label: `${seam.height} px ${seam.isGap ? "gap" : "overlap"}`,
        }
      : [],
  );

const INSET = 24;

/** Both start at full size, since a fitted frame would hide what the sheet has lost. */
function Compare({ record, frames }: { record: ShotRecord; frames: FramePictures[] }) {
  const at = useSheets((state) => Math.min(state.frame, frames.length - 1));
  const viewport = useViewport({ x: INSET - record.area.x, y: INSET - record.area.y, scale: 1 });
  const go = (frame: number) => frames[frame] && useSheets.setState({ frame });
  useKeys({ "[": () => go(at - 1), "]": () => go(at + 1) });
  const travel = record.frames[at]?.travel;
  const marks = useMemo(
    (): Mark[] =>
      travel?.overlap
        ? [
            {
              box: { ...travel.area, height: travel.overlap },
              tone: "good",
              heat: 0.02,
              label: "also in the frame before",
            },
          ]
        : [],
    [travel],
  );
  const frame = frames[at];
  if (!frame) return null;
  return (
    <div className="sheet-compare grow">
      <Picture picture={frame.in_sheet} label={`Frame ${at + 1} in the sheet`} viewport={viewport} marks={marks}>
        <Title name={`Frame ${at + 1} in the sheet`}>enlarged to match</Title>
        <span className="grow" />
        <span className="sides">
          {frames.map(({ full }, index) => (
            <Button
              key={full.id}
              variant="quiet"
              title={`Frame ${index + 1} ([ and ])`}
              pressed={index === at}
              onClick={() => go(index)}
            >
              {index + 1}
            </Button>
          ))}
        </span>
      </Picture>
      <Picture picture={frame.full} label={`Frame ${at + 1} at full size`} viewport={viewport} marks={marks}>
        <Title name={`Frame ${at + 1} as captured`}>{dimensions(frame.full.size)}</Title>
      </Picture>
    </div>
  );
}
