import { Images as Icon } from "lucide-react";
import type { View } from "../../shell/view";
import { Images } from "./Images";
import { open } from "./store";

export const images: View = { id: "images", title: "Images", icon: Icon, Page: Images, onDrop: open };
