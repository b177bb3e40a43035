/** Every saved run, from the app, the command line or MCP. It also serves to choose the second run of a comparison. */
import { CirclePlay, FolderOpen, Search, Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { commands, type Entry } from "../../backend";
import { Badge, Button, Field } from "../../components/controls";
import { Empty, Hint } from "../../components/feedback";
import { List } from "../../components/List";
import { count, moment, prose, words } from "../../format";
import { useKeys } from "../../shell/keys";
import { attempt } from "../../shell/store";
import { useLoaded } from "../../shell/useLoaded";
import { TONES } from "./Banner";
import { openRun, useRun } from "./store";
import { TourButton } from "./Tour";

/** Other processes add runs too. */
const REFRESH_MS = 3000;

const nameOf = ({ about, folder }: Entry) => about?.goal ?? folder.split(/[\\/]/).at(-1) ?? folder;
/** With no writer, an answer's first sentence only repeats the outcome. */
function gist({ about }: Entry) {
  const [line] = about?.summary?.answer.split("\n") ?? [];
  return about?.summary?.calls.writer || about?.summary?.outcome === "failed" ? line : line?.replace(/^[^.']+\. /, "");
}
const doom = (entry: Entry) => useRun.setState({ doomed: { folder: entry.folder, name: nameOf(entry) } });

export function Library() {
  const { folder: comparing, about, doomed } = useRun();
  const [search, setSearch] = useState("");
  const [chosen, choose] = useState<string>();
  const [round, setRound] = useState(0);
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const timer = setInterval(() => setRound((round) => round + 1), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const { value, problem } = useLoaded(`${round} ${!doomed} ${search}`, async () => ({
    search,
    all: await commands.listRuns(search),
  }));

  const open = (folder: string) => (comparing ? useRun.setState({ rival: folder }) : openRun(folder));
  const browse = () => attempt("Choosing a folder…", async () => open(await commands.chooseRun()));
  const cancel = () => useRun.setState({ rival: undefined });
  useKeys({ "/": () => field.current?.select(), "mod+o": browse, escape: cancel });

  if (problem) return <Hint>{prose(problem.message)}</Hint>;
  if (!value) return <div className="grow" />;
  const folderButton = (
    <Button icon={FolderOpen} title="A run that is kept elsewhere" onClick={browse}>
      Open a folder
    </Button>
  );
  if (value.all.length === 0 && !value.search && !comparing) {
    return (
      <Empty
        icon={CirclePlay}
        title="Give Clicker a goal"
        actions={
          <>
            <TourButton />
            {folderButton}
          </>
        }
      >
        <p>
          A dry run decides one step and touches nothing. Step holds before every action. Run uses the real mouse and
          keyboard until the goal is reached.
        </p>
        <p>To stop a run at any time, push the pointer into the top-left corner of the screen.</p>
      </Empty>
    );
  }

  const entries = value.all.filter((entry) => entry.folder !== comparing);
  const selected = entries.find((entry) => entry.folder === chosen);
  return (
    <>
      <search className="library-bar row">
        <h2 className="clip">{comparing ? `Compare “${about?.goal}” with` : "Runs"}</h2>
        <span className="muted grow">{!comparing && entries.length}</span>
        <Field
          ref={field}
          label="Search runs"
          icon={Search}
          placeholder="Search goals, outcomes and answers"
          value={search}
          onChange={setSearch}
          onKeyDown={({ key }) => {
            if (key === "Enter" && entries[0]) open(entries[0].folder);
            if (key === "ArrowDown") document.querySelector<HTMLElement>(".library .list")?.focus();
          }}
        />
        {folderButton}
        {comparing ? <Button onClick={cancel}>Cancel</Button> : <TourButton />}
      </search>
      <div className="library column grow">
        {entries.length === 0 ? (
          <Hint>No other run matches.</Hint>
        ) : (
          <List
            label="Runs"
            size={36}
            rows={entries}
            selected={selected}
            onSelect={(entry) => choose(entry.folder)}
            onKeyDown={({ key, target, currentTarget }) => {
              if (!selected || target !== currentTarget) return;
              if (key === "Enter") open(selected.folder);
              if (key === "Delete") doom(selected);
            }}
            render={(entry) => (
              <>
                <button type="button" tabIndex={-1} className="entry" onClick={() => open(entry.folder)}>
                  <Standing {...entry} />
                  <span className="clip">
                    {nameOf(entry)} <span className="muted small">{entry.problem ?? gist(entry)}</span>
                  </span>
                  <span className="muted small">
                    {entry.about && count(entry.steps, entry.about.client ? "call" : "step")}
                  </span>
                  <span className="muted small">{entry.about && moment(entry.about.started)}</span>
                </button>
                <Button
                  variant="quiet"
                  tabIndex={-1}
                  icon={Trash2}
                  title="Delete this run"
                  disabled={entry.live}
                  onClick={() => doom(entry)}
                />
              </>
            )}
          />
        )}
      </div>
    </>
  );
}

export function Standing({ about, live }: Pick<Entry, "about" | "live">) {
  const outcome = about?.summary?.outcome;
  if (!about) return <Badge tone="danger">unreadable</Badge>;
  if (!outcome) return <Badge tone={live ? "accent" : "warn"}>{live ? "running" : "interrupted"}</Badge>;
  return <Badge tone={outcome === "aborted" ? "muted" : (TONES[outcome] ?? "warn")}>{words(outcome)}</Badge>;
}
