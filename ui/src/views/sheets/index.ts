import { LayoutGrid } from "lucide-react";
import { events } from "../../backend";
import type { View } from "../../shell/view";
import { Sheets } from "./Sheets";
import { useSheets } from "./store";

export const sheets: View = {
  id: "sheets",
  title: "Sheets",
  icon: LayoutGrid,
  Page: Sheets,
  start: () => events.shotProgress.listen(({ payload }) => useSheets.setState({ scrollingTo: payload })),
};
