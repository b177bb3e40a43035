import "./design/base.css";
import { createRoot } from "react-dom/client";
import { commands, events } from "./backend";
import { Shell } from "./shell/Shell";
import { notify, report, useShell } from "./shell/store";
import { restoreTheme } from "./shell/theme";
import { VIEWS } from "./views";

async function start() {
  await events.trouble.listen(({ payload }) => report(payload));
  await events.downloading.listen(({ payload }) =>
    useShell.setState({ download: payload.done < payload.total ? payload : undefined }),
  );
  const startup = await commands.startup();
  useShell.setState({ startup, goal: startup.goal ?? "" });
  for (const message of startup.notes) notify({ tone: "accent", message });
  startup.problems.forEach(report);
  for (const view of VIEWS) view.start?.(startup);
}

restoreTheme();
addEventListener("unhandledrejection", (event) => report(event.reason));
// The web view's own menu offers Back and Reload, which mean nothing here. Text keeps its Copy and Paste.
addEventListener("contextmenu", (event) => {
  if (!(event.target instanceof Element && event.target.closest("input, textarea, .selectable")))
    event.preventDefault();
});
createRoot(document.getElementById("root") as HTMLElement).render(<Shell />);
start().catch(report);
