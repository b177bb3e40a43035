import { ScanSearch } from "lucide-react";
import { events } from "../../backend";
import type { View } from "../../shell/view";
import { Inspect, Status } from "./Inspect";
import { capture, glimpse, open } from "./store";

export const inspect: View = {
  id: "inspect",
  title: "Inspect",
  icon: ScanSearch,
  Page: Inspect,
  Status,
  onDrop: ([path]) => path && open(path),
  start({ goal }) {
    events.captureAsked.listen(() => capture(0));
    events.glimpsed.listen(({ payload }) => glimpse(payload));
    if (goal) capture();
  },
};
