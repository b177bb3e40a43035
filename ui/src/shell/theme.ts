import { create } from "zustand";

const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export const useTheme = create<Theme>(() => "system");

function apply(theme: Theme) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
  useTheme.setState(theme, true);
}

export const restoreTheme = () => apply(THEMES.find((theme) => theme === localStorage.getItem("theme")) ?? "system");

export const nextTheme = () => apply(THEMES[THEMES.indexOf(useTheme.getState()) + 1] ?? "system");
