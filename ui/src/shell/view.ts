import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Startup } from "../backend";

/** A page of the app. It is mounted only while shown, so what must last goes in a store in its folder. */
export type View = {
  id: string;
  title: string;
  icon: LucideIcon;
  Page: ComponentType;
  /** Its corner of the status bar, whichever view is shown. */
  Status?: ComponentType;
  /** Called once, to listen to Rust. */
  start?: (startup: Startup) => void;
  /** Takes files dropped while it is shown. Otherwise they go to the first view that takes files. */
  onDrop?: (paths: string[]) => void;
};
