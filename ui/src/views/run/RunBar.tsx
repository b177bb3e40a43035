/** Which saved run this is, and what can be done with it as a whole. */
import { ChevronLeft, FileDown, GitCompareArrows, Trash2 } from "lucide-react";
import { Badge, Button } from "../../components/controls";
import { Notice } from "../../components/feedback";
import { count, moment } from "../../format";
import { useKeys } from "../../shell/keys";
import { closeRun, deleteRun, exportRun, useRun } from "./store";

export function RunBar({ folder }: { folder: string }) {
  const { about, steps, damaged, live, exported } = useRun();
  const compare = () => useRun.setState({ rival: null });
  useKeys({ h: closeRun, c: compare });
  if (!about) return null;
  return (
    <div className="run-bar row">
      <Button variant="quiet" icon={ChevronLeft} title="H" onClick={closeRun}>
        All runs
      </Button>
      <h2 className="clip" title={folder}>
        {about.goal}
      </h2>
      {live && <Badge tone="accent">running</Badge>}
      <span className="muted small clip grow">
        {[
          moment(about.started),
          count(steps.length + damaged.length, about.client ? "call" : "step"),
          !about.client && about.classifier,
        ]
          .filter(Boolean)
          .join(" · ")}
      </span>
      <Button variant="quiet" icon={GitCompareArrows} title="Line it up with another run (C)" onClick={compare}>
        Compare
      </Button>
      <Button
        variant="quiet"
        icon={FileDown}
        title="One masked HTML file, for a bug ticket"
        disabled={!!exported}
        onClick={() => exportRun(folder)}
      >
        {exported ? `Masking ${exported.done + 1} of ${exported.total}` : "Export"}
      </Button>
      <Button
        variant="quiet"
        icon={Trash2}
        title="Delete this run"
        disabled={live}
        onClick={() => useRun.setState({ doomed: { folder, name: about.goal } })}
      />
    </div>
  );
}

export function ConfirmDelete() {
  const doomed = useRun((run) => run.doomed);
  if (!doomed) return null;
  const actions = (
    <>
      <Button autoFocus onClick={() => useRun.setState({ doomed: undefined })}>
        Keep
      </Button>
      <Button variant="danger" onClick={() => deleteRun(doomed.folder)}>
        Delete
      </Button>
    </>
  );
  return (
    <Notice tone="warn" title="Delete this run?" actions={actions}>
      “{doomed.name}” and its captures go for good. Fixtures made from it stay.
    </Notice>
  );
}
