//! Finds a date in a line of text, and how far it is from today.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::{Captures, Regex};

use crate::{Clock, DateFact};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Each form names its parts `y`, `m` and `d`, or `a` and `b` where only the locale can tell day from month.
static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let month = "(?<m>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?<rest>[a-z]*)\\.?";
    let (day, year) = ("(?<d>[0-9]{1,2})(?:st|nd|rd|th|\\.)?", "(?<y>(?:19|20)[0-9]{2})");
    let (start, end) = ("(?:^|[^0-9a-z./-])", "(?:$|[^0-9a-z:./-]|[.:/-](?:$|[^0-9])|t[0-9])");
    let forms = [
        format!("{year}(?:[-/.]| ?年 ?)(?<m>[0-9]{{1,2}})(?:[-/.]| ?月 ?)(?<d>[0-9]{{1,2}})"),
        format!("(?<a>[0-9]{{1,2}})[-/.](?<b>[0-9]{{1,2}})[-/.]{year}"),
        "(?<a>[0-9]{1,2})/(?<b>[0-9]{1,2})/(?<y>[0-9]{2})".to_owned(),
        format!("{day}(?: of |[ -]){month}(?:,?[ -]{year})?"),
        format!("{month} {day}(?:,? {year})?"),
    ];
    forms.iter().map(|form| Regex::new(&format!("{start}{form}{end}")).expect("the date forms are valid")).collect()
});

pub fn first_in(text: &str, clock: Clock) -> Option<DateFact> {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let text = text.to_lowercase();
    let found = FORMS.iter().flat_map(|form| form.captures_iter(&text));
    let dated = found.filter_map(|parts| Some((parts.get(0)?.start(), read(&parts, clock)?)));
    dated.min_by_key(|&(start, _)| start).map(|(_, fact)| fact)
}

fn read(parts: &Captures, clock: Clock) -> Option<DateFact> {
    let number = |name| parts.name(name)?.as_str().parse::<i8>().ok();
    let (month, day, ambiguous) = match (number("a"), number("b")) {
        (Some(a), Some(b)) => {
            let ambiguous = a <= 12 && b <= 12 && a != b;
            if (ambiguous && clock.month_first) || b > 12 { (a, b, ambiguous) } else { (b, a, ambiguous) }
        }
        _ => (number("m").or_else(|| month_named(&format!("{}{}", &parts["m"], &parts["rest"])))?, number("d")?, false),
    };
    let today = clock.now.date();
    let days_to = |date: Date| (date - today).get_days();
    let years = match parts.name("y").and_then(|year| year.as_str().parse::<i16>().ok()) {
        Some(year @ 100..) => vec![year],
        Some(year) => vec![1900 + year, 2000 + year],
        None => vec![today.year() + 1, today.year(), today.year() - 1],
    };
    let date =
        years.into_iter().filter_map(|year| Date::new(year, month, day).ok()).min_by_key(|&d| days_to(d).abs())?;
    Some(DateFact { date, days_from_today: days_to(date), ambiguous })
}

/// From 1, by its name or the start of it, in lower case.
pub fn month_named(word: &str) -> Option<i8> {
    (1..).zip(MONTHS).find(|(_, month)| month.starts_with(word)).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn clock(month_first: bool) -> Clock {
        Clock { now: date(2027, 1, 2).at(9, 0, 0, 0), month_first }
    }

    #[test]
    fn a_date_knows_its_distance_from_today() {
        assert_eq!(first_in("Fri, Jan 29", clock(true)).unwrap().days_from_today, 27);
        assert_eq!(first_in("Paid on 30 December.", clock(true)).unwrap().days_from_today, -3);
    }

    #[test]
    fn an_ambiguous_date_follows_the_locale_and_says_so() {
        let read = |text, month_first| first_in(text, clock(month_first)).map(|fact| (fact.date, fact.ambiguous));
        assert_eq!(read("03/04/2027", true), Some((date(2027, 3, 4), true)));
        assert_eq!(read("03/04/2027", false), Some((date(2027, 4, 3), true)));
        assert_eq!(read("13/04/27", true), Some((date(2027, 4, 13), false)));
    }

    #[test]
    fn numbers_that_only_look_like_dates_are_not() {
        for text in ["v1.2.2027.4", "10.0.12.1", "2027-02-30", "5 marbles", "Market 12", "May 10:30", "12 decks"] {
            assert_eq!(first_in(text, clock(true)), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_common_spelling_reads_back(days in -9000..9000) {
            let day = date(2027, 1, 2) + jiff::Span::new().days(days);
            for form in ["%F", "%FT10:00", "%d.%m.%Y", "%-d %B %Y", "%a, %b %-d, %Y", "%d-%b-%Y", "%Y年%-m月%-d日"] {
                let text = format!("Due {} at noon", day.strftime(form));
                prop_assert_eq!(first_in(&text, clock(false)).map(|fact| fact.days_from_today), Some(days), "{}", text);
            }
        }

        #[test]
        fn no_text_panics(text in "[0-9a-z/. 年月-]{0,24}") {
            first_in(&text, clock(true)).inspect(|fact| assert!(fact.date.year() >= 1900));
        }
    }
}
