import { ArrowDownToLine, Camera, Layers, LayoutGrid, Square, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { commands, type SavedShot, thumbnailUrl } from "../../backend";
import { Choice } from "../../components/Choice";
import { Button, Divider, Toolbar } from "../../components/controls";
import { Empty, Notice, Spinner } from "../../components/feedback";
import { List } from "../../components/List";
import { Split } from "../../components/panels";
import { count, moment } from "../../format";
import { useKeys } from "../../shell/keys";
import { useShell } from "../../shell/store";
import { useLoaded } from "../../shell/useLoaded";
import { WindowChoice } from "../../shell/WindowChoice";
import { Measures } from "./Measures";
import { Pictures } from "./Pictures";
import { canContinue, choose, continueBelow, list, remove, take, useSheets } from "./store";
import "./sheets.css";

export function Sheets() {
  const { shots, chosen, pages, busy, scrollingTo } = useSheets();
  const shot = shots?.find(({ folder }) => folder === chosen) ?? shots?.[0];
  // The folder whose deletion is waiting for a yes.
  const [doomed, doom] = useState<string>();
  const continuable = !busy && !!shot && canContinue(shot);
  useEffect(() => void list(), []);
  useKeys({
    s: take,
    c: () => continuable && continueBelow(shot),
    delete: () => doom(shot?.folder),
    escape: () => (busy ? commands.stop() : doom(undefined)),
  });
  return (
    <>
      <Toolbar>
        <Button
          variant="primary"
          icon={Camera}
          title="Scroll the window with the real wheel, and capture it on the way (S)"
          disabled={busy}
          onClick={take}
        >
          Take a shot
        </Button>
        <Button
          icon={ArrowDownToLine}
          title="Go on below the shot that is shown (C)"
          disabled={!continuable}
          onClick={() => shot && continueBelow(shot)}
        >
          Continue
        </Button>
        <Divider />
        <WindowChoice disabled={busy} />
        <Choice
          label="Pages"
          icon={Layers}
          width={110}
          disabled={busy}
          value={pages}
          options={[1, 2, 3, 4].map((pages) => [pages, count(pages, "page")])}
          onChange={(pages) => useSheets.setState({ pages })}
        />
        <span className="grow" />
        {busy ? (
          <>
            <Spinner />
            <span className="muted fixed" role="status">
              {scrollingTo ? `Frame ${scrollingTo} of ${pages}` : "Starting…"}
            </span>
            <Button variant="danger" icon={Square} title="Esc" onClick={commands.stop}>
              Stop
            </Button>
          </>
        ) : (
          shot && <Button variant="quiet" icon={Trash2} title="Delete this shot" onClick={() => doom(shot.folder)} />
        )}
      </Toolbar>
      {shot && doomed === shot.folder && (
        <Notice
          tone="warn"
          title="Delete this shot?"
          actions={
            <>
              <Button autoFocus onClick={() => doom(undefined)}>
                Keep
              </Button>
              <Button variant="danger" onClick={() => remove(shot)}>
                Delete
              </Button>
            </>
          }
        >
          Its sheet, frames and panorama are removed from the disk.
        </Notice>
      )}
      {shots && (shot ? <Workbench shots={shots} shot={shot} /> : <Welcome />)}
    </>
  );
}

function Workbench({ shots, shot }: { shots: SavedShot[]; shot: SavedShot }) {
  const { text_too_small, text_height, frames } = shot.record;
  const past = (
    <>
      <div className="code-bar row muted small">{count(shots.length, "saved shot")}</div>
      <List
        label="Saved shots"
        size={50}
        rows={shots}
        selected={shot}
        onSelect={({ folder }) => choose(folder)}
        render={(shot) => <Row shot={shot} />}
      />
    </>
  );
  const panel = (
    <Split name="shot list" side="bottom" size={190} panel={past}>
      <Measures record={shot.record} />
    </Split>
  );
  return (
    <>
      {text_too_small && (
        <Notice tone="warn" title="The text is too small to read.">
          Letters are about {Math.round(text_height ?? 0)} px tall in the sheet.{" "}
          {frames.length > 1 ? "Take one page at a time, or zoom the app in." : "Zoom the app in."}
        </Notice>
      )}
      <Split name="shot panel" side="right" size={320} panel={panel}>
        <Pictures key={shot.folder} shot={shot} />
      </Split>
    </>
  );
}

function Row({ shot: { folder, record } }: { shot: SavedShot }) {
  const sheet = useLoaded(folder, () => commands.shotPictures(folder)).value?.sheet;
  const when = moment(record.taken);
  return (
    <>
      <span className="thumbnail">{sheet && <img src={thumbnailUrl(sheet)} alt="" />}</span>
      <div className="grow">
        <div className="clip">{record.window.title || record.window.app}</div>
        <div className="clip muted small">
          {when} · {record.continued ? "continued" : count(record.frames.length, "frame")}
        </div>
      </div>
    </>
  );
}

function Welcome() {
  const busy = useSheets((state) => state.busy);
  const counts = useShell(({ desktop, target }) => !desktop && !target);
  if (busy) {
    return (
      <Empty icon={LayoutGrid} title="Scrolling the window" actions={<Spinner />}>
        <p>To stop, push the pointer into the top-left corner of the screen.</p>
      </Empty>
    );
  }
  const actions = (
    <Button variant="primary" icon={Camera} onClick={take}>
      Take a long shot
    </Button>
  );
  return (
    <Empty icon={LayoutGrid} title="Four screens in one picture" actions={actions}>
      <p>
        A long shot scrolls a window and lays up to four frames out on one sheet, which costs a model far fewer tokens.
        Here you can check that nothing was skipped and that the text can still be read.
      </p>
      <p>
        {counts && "Bring the window to the front while Clicker counts down. "}To stop the scrolling, push the pointer
        into the top-left corner of the screen.
      </p>
    </Empty>
  );
}
