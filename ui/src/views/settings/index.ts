import { Settings2 } from "lucide-react";
import type { View } from "../../shell/view";
import { examineAtFirstLaunch } from "./Doctor";
import { Sign } from "./Privacy";
import { Settings } from "./Settings";
import { reload } from "./store";

export const settings: View = {
  id: "settings",
  title: "Settings",
  icon: Settings2,
  Page: Settings,
  Status: Sign,
  start() {
    reload();
    examineAtFirstLaunch();
  },
};
