//! Language codes as people write them, turned into the ones that Tesseract names its data by.

const TWO_LETTER: &str = "af:afr am:amh ar:ara az:aze be:bel bg:bul bn:ben bo:bod bs:bos ca:cat cs:ces cy:cym da:dan \
    de:deu el:ell en:eng es:spa et:est eu:eus fa:fas fi:fin fr:fra ga:gle gl:glg gu:guj he:heb hi:hin hr:hrv hu:hun \
    hy:hye id:ind is:isl it:ita ja:jpn ka:kat kk:kaz km:khm kn:kan ko:kor la:lat lo:lao lt:lit lv:lav mk:mkd ml:mal \
    mn:mon mr:mar ms:msa mt:mlt my:mya nb:nor ne:nep nl:nld nn:nor no:nor pa:pan pl:pol pt:por ro:ron ru:rus si:sin \
    sk:slk sl:slv sq:sqi sr:srp sv:swe sw:swa ta:tam te:tel th:tha tl:tgl tr:tur uk:ukr ur:urd uz:uzb vi:vie yi:yid";

/// `th`, `pt-BR`, `zh_TW` or `deu`; several are joined by `+` or a comma.
pub fn codes(languages: &str) -> impl Iterator<Item = String> {
    languages.split(['+', ',']).map(str::trim).filter(|tag| !tag.is_empty()).map(|tag| {
        let lower = tag.to_lowercase();
        let mut parts = lower.split(['-', '_', '.']);
        match parts.next().unwrap_or_default() {
            "zh" | "zho" if parts.any(|part| ["hant", "tw", "hk", "mo"].contains(&part)) => "chi_tra",
            "zh" | "zho" => "chi_sim",
            language => {
                let mut pairs = TWO_LETTER.split(' ').filter_map(|pair| pair.split_once(':'));
                pairs.find(|(short, _)| *short == language).map_or(tag, |(_, long)| long)
            }
        }
        .to_owned()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn iso_codes_and_locales_become_tesseract_codes_and_its_own_pass_through() {
        let codes: Vec<_> = super::codes("th+pt-BR, zh_TW+ZH+chi_sim+script/Latin").collect();
        assert_eq!(codes, ["tha", "por", "chi_tra", "chi_sim", "chi_sim", "script/Latin"]);
    }
}
