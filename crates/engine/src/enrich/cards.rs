//! Finds the cards of a feed or a grid, which a page's tree seldom marks. A control that repeats gives one card
//! each, and the items between two of them are parted where the layout breaks.

use std::collections::HashMap;
use std::ops::Range;

use clicker_screen::{Flag, Item, Rect};

use super::rows::{MAX_ROW, is_button, wording};

/// How far out of line two cards may be.
const SLACK: i32 = 4;
/// A strip of buttons more often ends a card than starts one, which counts as much as a gap of this size.
const STRIP: i32 = 12;

/// For each item that is on a card, the positions in `items` of all that is on it.
pub fn of(items: &[Item]) -> HashMap<usize, Vec<usize>> {
    let is_laid_out = |item: &Item| item.in_content && item.node.is_some() && !item.is(Flag::Covered);
    let mut order: Vec<_> = (0..items.len()).filter(|&at| is_laid_out(&items[at])).collect();
    order.sort_by_key(|&at| items[at].node);
    let flow: Vec<_> = order.iter().map(|&at| &items[at]).collect();

    let mut repeats: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, item) in flow.iter().enumerate().filter(|(_, item)| item.role.is_control() || is_button(item)) {
        repeats.entry((item.role, wording(item))).or_default().push(at);
    }
    let mut repeats: Vec<_> = repeats.into_values().filter(|anchors| anchors.len() > 1).collect();
    // The control that repeats most is on every card, so it parts them best.
    repeats.sort_by_key(|anchors| (std::cmp::Reverse(anchors.len()), anchors[0]));

    let mut cards = HashMap::new();
    for card in repeats.iter().flat_map(|anchors| around(anchors, &flow)) {
        let members = &order[card];
        if members.iter().any(|&at| !is_button(&items[at])) && members.iter().all(|at| !cards.contains_key(at)) {
            cards.extend(members.iter().map(|&at| (at, members.to_vec())));
        }
    }
    cards
}

/// The card of each anchor. Where no neighbour bounds one, it reaches as far as the others do.
fn around(anchors: &[usize], flow: &[&Item]) -> Vec<Range<usize>> {
    let cuts: Vec<_> = anchors.windows(2).map(|pair| cut(pair[0], pair[1], flow)).collect();
    let (mut above, mut below) = (0, 0);
    for (pair, cut) in anchors.windows(2).zip(&cuts).filter_map(|(pair, &cut)| Some((pair, cut?))) {
        below = below.max(extent(&flow[pair[0]..cut]).bottom() - flow[pair[0]].bounds.bottom());
        above = above.max(flow[pair[1]].bounds.y - extent(&flow[cut..=pair[1]]).y);
    }
    let card = |(nth, &anchor): (usize, &usize)| {
        let own = flow[anchor].bounds;
        let is_near = |item: &&&Item| {
            let is_twin = wording(item) == wording(flow[anchor]);
            !is_twin && item.bounds.y >= own.y - above - SLACK && item.bounds.bottom() <= own.bottom() + below + SLACK
        };
        let (start, end) = (nth.checked_sub(1).and_then(|nth| cuts[nth]), cuts.get(nth).copied().flatten());
        start.or(end)?;
        let start =
            start.unwrap_or_else(|| anchor - flow[..anchor].iter().rev().take(MAX_ROW).take_while(is_near).count());
        Some(
            start
                ..end.unwrap_or_else(|| {
                    anchor + 1 + flow[anchor + 1..].iter().take(MAX_ROW).take_while(is_near).count()
                }),
        )
    };
    anchors.iter().enumerate().filter_map(card).collect()
}

/// Where the card of the second anchor starts. None if the two are not on cards that follow one another.
fn cut(first: usize, second: usize, flow: &[&Item]) -> Option<usize> {
    let (a, b) = (flow[first].bounds, flow[second].bounds);
    if second - first > MAX_ROW || a.is_empty() || b.is_empty() {
        return None;
    }
    if a.is_level_with(b) {
        // The next card of a grid starts higher up than the last one ended.
        return (first + 1..=second).find(|&at| flow[at].bounds.bottom() <= flow[at - 1].bounds.y + SLACK);
    }
    let gap = |at: usize| extent(&flow[at..=second]).y - extent(&flow[first..at]).bottom();
    let breaks: Vec<_> = (first + 1..=second).filter(|&at| gap(at) >= -SLACK).collect();
    let is_strip = flow[first..*breaks.first()?].iter().filter(|item| is_button(item)).count() > 1;
    breaks.iter().copied().rev().max_by_key(|&at| gap(at) + if is_strip && at == breaks[0] { STRIP } else { 0 })
}

fn extent(items: &[&Item]) -> Rect {
    items.iter().map(|item| item.bounds).reduce(Rect::union).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use clicker_screen::Role;

    use super::*;

    /// The texts on the card of each button. The items come in the order of the tree.
    fn cards(layout: &[(&str, i32, i32)]) -> Vec<String> {
        let item = |(node, &(text, x, y)): (u32, &(&str, i32, i32))| Item {
            role: if text == "Buy" { Role::Button } else { Role::Text },
            text: text.into(),
            bounds: Rect::new(x, y, 60, 20),
            in_content: true,
            node: Some(node),
            ..Item::default()
        };
        let items: Vec<_> = (0..).zip(layout).map(item).collect();
        let cards = of(&items);
        let texts = |at| cards[&at].iter().map(|&on: &usize| items[on].text.as_str()).collect::<Vec<_>>().join(" ");
        (0..items.len()).filter(|&at| is_button(&items[at])).map(texts).collect()
    }

    #[test]
    fn the_cards_of_a_grid_keep_to_themselves() {
        #[rustfmt::skip]
        let grid = [
            ("Shop", 0, 0),
            ("Tent", 0, 50), ("£9", 0, 80), ("Buy", 200, 80),
            ("Stove", 280, 50), ("£5", 280, 80), ("Buy", 480, 80),
            ("Rope", 0, 140), ("£2", 0, 170), ("Buy", 200, 170),
            ("Imprint", 0, 260),
        ];
        assert_eq!(cards(&grid), ["Tent £9 Buy", "Stove £5 Buy", "Rope £2 Buy"]);
    }

    #[test]
    fn a_card_may_go_on_below_its_button() {
        let feed =
            [("Tent", 0, 0), ("Buy", 200, 0), ("dry", 0, 24), ("Rope", 0, 70), ("Buy", 200, 70), ("long", 0, 94)];
        assert_eq!(cards(&feed), ["Tent Buy dry", "Rope Buy long"]);
    }
}
