/** The items that a step chose from. */
import { Search } from "lucide-react";
import { useMemo, useState } from "react";
import type { Item } from "../../backend";
import { Field } from "../../components/controls";
import { Hint } from "../../components/feedback";
import { ItemRow } from "../../components/items";
import { List } from "../../components/List";
import { matcher } from "../inspect/things";

type Props = {
  items: Item[];
  selected?: Item;
  hovered?: Item;
  onSelect: (item: Item) => void;
  onHover: (item?: Item) => void;
};

export function Items({ items, ...rest }: Props) {
  const [query, setQuery] = useState("");
  const rows = useMemo(() => items.filter(matcher(query)), [items, query]);
  if (items.length === 0) return <Hint>No items were read for this step.</Hint>;
  return (
    <>
      <search className="filters">
        <Field label="Search items" icon={Search} placeholder="Search" value={query} onChange={setQuery} />
      </search>
      {rows.length === 0 ? (
        <Hint>Nothing matches.</Hint>
      ) : (
        <List label="Items" rows={rows} render={(item) => <ItemRow item={item} />} {...rest} />
      )}
    </>
  );
}
