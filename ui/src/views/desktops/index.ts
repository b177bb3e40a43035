import { MonitorPlay } from "lucide-react";
import type { View } from "../../shell/view";
import { Desktops, Status } from "./Desktops";
import { refresh } from "./store";

export const desktops: View = {
  id: "desktops",
  title: "Desktop",
  icon: MonitorPlay,
  Page: Desktops,
  Status,
  start: refresh,
};
