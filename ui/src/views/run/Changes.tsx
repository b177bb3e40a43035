/** How one list of items differs from another. */
import { useMemo } from "react";
import type { Changes, Item } from "../../backend";
import { Badge } from "../../components/controls";
import { Hint } from "../../components/feedback";
import { ItemName } from "../../components/items";
import { List } from "../../components/List";
import type { Mark } from "../../components/picture/marks";
import type { Tone } from "../../design/tone";
import { count } from "../../format";

export const changeCount = ({ appeared, gone, altered }: Changes) => appeared.length + gone.length + altered.length;

export function changeMarks({ appeared, gone, altered }: Changes, side: "before" | "after"): Mark[] {
  const mark =
    (tone: Tone) =>
    ({ box }: Item): Mark => ({ box, tone, heat: 0.1 });
  const only = side === "before" ? gone.map(mark("danger")) : appeared.map(mark("good"));
  return [...only, ...altered.map(([old, now]) => mark("warn")(side === "before" ? old : now))];
}

function alteration([old, now]: [Item, Item]): string {
  const only = (a: Item, b: Item) => a.flags.filter((flag) => !b.flags.includes(flag));
  const value = old.value === now.value ? [] : [`“${old.value ?? ""}” → “${now.value ?? ""}”`];
  return [
    ...value,
    ...only(now, old).map((flag) => `now ${flag}`),
    ...only(old, now).map((flag) => `no longer ${flag}`),
  ].join(", ");
}

/** `names` are for what only the first list has, and only the second. */
export function ChangeList({ changes, names = ["gone", "new"] }: { changes: Changes; names?: [string, string] }) {
  const [first, second] = names;
  const rows = useMemo(
    (): { tone: Tone; name: string; item: Item; how?: string }[] => [
      ...changes.altered.map((pair) => ({
        tone: "warn" as const,
        name: "altered",
        item: pair[1],
        how: alteration(pair),
      })),
      ...changes.appeared.map((item) => ({ tone: "good" as const, name: second, item })),
      ...changes.gone.map((item) => ({ tone: "danger" as const, name: first, item })),
    ],
    [changes, first, second],
  );
  const moved = changes.moved > 0 && `${count(changes.moved, "item")} only moved.`;
  if (rows.length === 0) return <Hint>The items are the same. {moved}</Hint>;
  return (
    <>
      <List
        label="Changes"
        rows={rows}
        render={({ tone, name, item, how }) => (
          <>
            <span className="change">
              <Badge tone={tone}>{name}</Badge>
            </span>
            <ItemName item={{ ...item, facts: how ? [how] : item.facts }} />
          </>
        )}
      />
      {moved && <p className="footnote muted small">{moved}</p>}
    </>
  );
}
