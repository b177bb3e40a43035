/** Whatever has a place on the capture: items, tree nodes, and what was left out. */
import type { Dropped, Inspection, Item, Node, Source } from "../../backend";
import { itemMark } from "../../components/items";
import type { Mark } from "../../components/picture/marks";
import { words } from "../../format";

export type Thing = Item | Node | Dropped;

export const isItem = (thing: Thing | undefined): thing is Item => !!thing && "index" in thing;
export const isNode = (thing: Thing | undefined): thing is Node => !!thing && "handle" in thing;
export const isDropped = (thing: Thing | undefined): thing is Dropped => !!thing && "reason" in thing;

export const textOf = (thing: Thing) => (isNode(thing) ? thing.name : thing.text);

export const markOf = (thing: Thing): Mark =>
  isItem(thing) ? itemMark(thing) : { box: thing.box, tone: isNode(thing) ? "ax" : "muted" };

const folded = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Every word of the query must occur, in any case and with or without accents. `#12` is item 12. */
export function matcher(query: string): (thing: Thing) => boolean {
  const wanted = folded(query).split(/\s+/).filter(Boolean);
  return (thing) => {
    if (wanted.length === 0) return true;
    const more = isDropped(thing) ? [thing.reason] : [thing.value ?? "", ...(isItem(thing) ? thing.facts : [])];
    const text = folded([textOf(thing), words(thing.role), ...more].join(" "));
    return wanted.every((word) => text.includes(word) || (isItem(thing) && word === `#${thing.index}`));
  };
}

export function filterItems(items: Item[], query: string, hidden: Source[]): Item[] {
  return items.filter(matcher(query)).filter((item) => !hidden.includes(item.source));
}

/** The same thing in a newer listing, where its number and place may have changed. */
export function findAgain(
  old: Thing,
  now: Pick<Inspection, "items" | "offscreen" | "dropped">,
  nodes: Node[],
): Thing | undefined {
  const peers: Thing[] = isItem(old) ? [...now.items, ...now.offscreen] : isNode(old) ? nodes : now.dropped;
  const distance = ({ box }: Thing) => Math.hypot(box.x - old.box.x, box.y - old.box.y);
  return peers
    .filter((thing) => thing.role === old.role && textOf(thing) === textOf(old))
    .sort((a, b) => distance(a) - distance(b))[0];
}

/** The nodes above `node`, outermost first. */
export function ancestors(nodes: Node[], node: Node): Node[] {
  const path = [];
  for (let above = nodes[node.parent ?? -1]; above && path.length < nodes.length; above = nodes[above.parent ?? -1])
    path.unshift(above);
  return path;
}
