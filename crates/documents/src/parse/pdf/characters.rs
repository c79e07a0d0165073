//! Fonts name some glyphs by characters that nobody types, and that a search would miss.

use unicode_normalization::UnicodeNormalization;

/// The kanji for each radical from U+2E80 on, by Unicode's `Equivalent_Unified_Ideograph`.
/// Normalisation leaves these alone, and the PDF library's table gives wrong ones.
const KANJI_OF_RADICALS: &str = "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母\
    民氵氺灬爫爫丬牛犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹\
    艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠\
    饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟";

pub fn is_kana(c: char) -> bool {
    ('ぁ'..='ー').contains(&c)
}

/// A text without ligatures, radicals in place of kanji, and the vertical forms of punctuation.
pub fn typed_form(text: &str, is_japanese: bool) -> String {
    let mut typed = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            // Normalised, as the library may have done, these two radicals are the Chinese forms.
            '\u{2f3e}' | '\u{6236}' if is_japanese => typed.push('戸'),
            '\u{2fca}' | '\u{9ed1}' if is_japanese => typed.push('黒'),
            '\u{2e80}'..='\u{2ef3}' => {
                typed.push(KANJI_OF_RADICALS.chars().nth(c as usize - 0x2e80).unwrap_or(c));
            }
            '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fb06}' | '\u{fe10}'..='\u{fe4f}' => {
                typed.extend([c].into_iter().nfkc());
            }
            // Word draws its bullets from a symbol font.
            '\u{f0a7}' | '\u{f0b7}' => typed.push('•'),
            '\u{fffd}' => {}
            _ if c.is_whitespace() && c != '　' => {
                typed.extend((!typed.ends_with(' ')).then_some(' '))
            }
            _ => typed.push(c),
        }
    }
    typed
}
