/** Two answers to the same questions, option by option. Pure. */
import type { Item, Probabilities, Shift, State } from "../../backend";

export type Row = Shift & { item?: Item };
type Answered = { probabilities: Probabilities; state: Pick<State, "items" | "offscreen"> };

/** Items are matched by place and text: today's perception may number an old screen otherwise. Likeliest first. */
export function sideBySide(left: Answered, right: Answered): Row[] {
  const rows = new Map<string, Row>();
  for (const [side, { probabilities, state }] of [
    ["left", left],
    ["right", right],
  ] as const) {
    for (const question of ["kind", "item", "offscreen", "site"] as const) {
      const listed = { kind: [], site: [], item: state.items, offscreen: state.offscreen }[question];
      const items = new Map(listed.map((item) => [String(item.index), item]));
      for (const [option, p] of Object.entries(probabilities[question])) {
        const item = items.get(option);
        const key = JSON.stringify([question, item ? [item.box, item.text] : option]);
        const row = rows.get(key) ?? { question, option, item, left: null, right: null };
        rows.set(key, { ...row, [side]: (row[side] ?? 0) + p });
      }
    }
  }
  const height = (row: Row) => Math.max(row.left ?? 0, row.right ?? 0);
  return [...rows.values()].sort((a, b) => height(b) - height(a));
}
