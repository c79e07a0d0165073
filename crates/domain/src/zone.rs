//! Time zones, as people name them.

use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::text;

/// What people call a zone, other than the city in its IANA name.
const ALIASES: &[(&str, &str)] = &[
    ("Asia/Tokyo", "jst,japan,osaka,kyoto,日本,東京,大阪,京都,名古屋,札幌,福岡,横浜,沖縄"),
    ("Asia/Seoul", "kst,korea,south korea,韓国,ソウル"),
    ("Asia/Shanghai", "china,beijing,中国,北京,上海"),
    ("Asia/Taipei", "taiwan,台湾,台北"),
    ("Asia/Hong_Kong", "hkt,香港"),
    ("Asia/Singapore", "sgt,singapore,シンガポール"),
    ("Asia/Manila", "pht,philippines,フィリピン,マニラ"),
    ("Asia/Bangkok", "thailand,タイ,バンコク"),
    ("Asia/Ho_Chi_Minh", "vietnam,hanoi,saigon,ベトナム,ハノイ,ホーチミン"),
    ("Asia/Kuala_Lumpur", "malaysia,マレーシア,クアラルンプール"),
    ("Asia/Jakarta", "wib,ジャカルタ"),
    ("Asia/Kolkata", "ist,india,delhi,new delhi,mumbai,インド,デリー"),
    ("Asia/Karachi", "pakistan"),
    ("Asia/Dhaka", "bangladesh"),
    ("Asia/Dubai", "uae,ドバイ"),
    ("Asia/Riyadh", "saudi arabia"),
    ("Australia/Sydney", "aest,aedt,シドニー"),
    ("Australia/Melbourne", "メルボルン"),
    ("Australia/Adelaide", "acst,acdt"),
    ("Australia/Perth", "awst,パース"),
    ("Pacific/Auckland", "nzst,nzdt,new zealand,ニュージーランド"),
    ("Pacific/Honolulu", "hst,hawaii,ハワイ,ホノルル"),
    ("Pacific/Guam", "グアム"),
    (
        "Europe/London",
        "bst,uk,united kingdom,britain,england,scotland,wales,イギリス,英国,ロンドン",
    ),
    ("Europe/Dublin", "ireland,アイルランド"),
    ("Europe/Lisbon", "wet,portugal,ポルトガル"),
    ("Europe/Paris", "cet,cest,central european,france,フランス,パリ"),
    ("Europe/Berlin", "germany,munich,ドイツ,ベルリン"),
    ("Europe/Madrid", "spain,barcelona,スペイン,マドリード"),
    ("Europe/Rome", "italy,milan,イタリア,ローマ"),
    ("Europe/Amsterdam", "netherlands,オランダ"),
    ("Europe/Brussels", "belgium,ベルギー"),
    ("Europe/Zurich", "switzerland,スイス"),
    ("Europe/Vienna", "austria,オーストリア,ウィーン"),
    ("Europe/Prague", "czechia,czech republic"),
    ("Europe/Budapest", "hungary"),
    ("Europe/Stockholm", "sweden,スウェーデン"),
    ("Europe/Oslo", "norway,ノルウェー"),
    ("Europe/Copenhagen", "denmark,デンマーク"),
    ("Europe/Helsinki", "finland,フィンランド"),
    ("Europe/Athens", "eet,eest,greece,ギリシャ"),
    ("Europe/Bucharest", "romania"),
    ("Europe/Kyiv", "ukraine,kiev,ウクライナ"),
    ("Europe/Istanbul", "turkey,türkiye,トルコ"),
    ("Europe/Moscow", "msk,モスクワ"),
    ("Africa/Johannesburg", "sast,south africa"),
    ("Africa/Lagos", "nigeria"),
    ("Africa/Nairobi", "kenya"),
    ("America/New_York", "et,est,edt,eastern,boston,miami,washington dc,nyc,ニューヨーク"),
    ("America/Chicago", "ct,cst,cdt,central,dallas,houston,シカゴ"),
    ("America/Denver", "mt,mst,mdt,mountain,デンバー"),
    ("America/Los_Angeles", "pt,pst,pdt,pacific,california,san francisco,seattle"),
    ("America/Los_Angeles", "ロサンゼルス,ロス,サンフランシスコ,シアトル"),
    ("America/Anchorage", "akst,akdt,alaska"),
    ("America/Toronto", "montreal,トロント"),
    ("America/Vancouver", "バンクーバー"),
    ("America/Sao_Paulo", "brt,rio de janeiro,サンパウロ"),
    ("America/Argentina/Buenos_Aires", "argentina,アルゼンチン"),
    ("America/Bogota", "colombia"),
    ("America/Lima", "peru,ペルー"),
];

/// A time zone by name (`Asia/Tokyo`) or by offset (`UTC+09:00`).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone(String);

impl Default for Zone {
    fn default() -> Self {
        Self("UTC".to_owned())
    }
}

impl Zone {
    /// Takes an offset, an IANA name, a city, a country that has one zone, or an abbreviation.
    pub fn parse(typed: &str) -> Option<Self> {
        let typed = text::key(typed);
        match offset_minutes(&typed.replace(['−', 'ー'], "-")) {
            Some(0) => Some(Self::default()),
            Some(minutes) => {
                let sign = if minutes < 0 { '-' } else { '+' };
                Some(Self(format!("UTC{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)))
            }
            None => Some(Self(named(&typed)?.iana_name()?.to_owned())),
        }
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn time_zone(&self) -> TimeZone {
        match offset_minutes(&self.0.to_lowercase()) {
            Some(minutes) => {
                Offset::from_seconds(minutes * 60).map_or(TimeZone::UTC, TimeZone::fixed)
            }
            None => TimeZone::get(&self.0).unwrap_or(TimeZone::UTC),
        }
    }
}

fn named(folded: &str) -> Option<TimeZone> {
    let endings = [" standard time", " daylight time", " time", "時間", "標準時"];
    let name = endings.iter().find_map(|it| folded.strip_suffix(it)).unwrap_or(folded);
    let place = letters(name);
    // Aliases come first: IANA's own `EST` has no summer time, which nobody who types it means.
    let alias = ALIASES.iter().find(|(_, names)| names.split(',').any(|it| letters(it) == place));
    let name = alias.map_or_else(|| name.replace(' ', "_"), |(zone, _)| (*zone).to_owned());
    TimeZone::get(&name).ok().or_else(|| of_city(&place))
}

fn of_city(place: &str) -> Option<TimeZone> {
    let is_city = |zone: &str| zone.rsplit_once('/').is_some_and(|it| letters(it.1) == place);
    let names = jiff::tz::db().available().filter(|zone| is_city(zone.as_str()));
    // Other names end in words that are no city, as `Brazil/West` does.
    names.filter_map(|zone| TimeZone::get(zone.as_str()).ok()).find(TimeZone::is_primary)
}

/// Without accents, spaces or punctuation, so that `São Paulo` is `Sao_Paulo`.
fn letters(name: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    name.to_lowercase().nfd().filter(|c| !is_accent(c) && !" _-.'・".contains(*c)).collect()
}

fn offset_minutes(folded: &str) -> Option<i32> {
    let compact = folded.replace(' ', "");
    let Some(rest) = compact.strip_prefix("utc").or(compact.strip_prefix("gmt")) else {
        return signed_minutes(&compact);
    };
    if rest.is_empty() { Some(0) } else { signed_minutes(rest) }
}

fn signed_minutes(offset: &str) -> Option<i32> {
    let (sign, digits) = match offset.strip_prefix('-') {
        Some(digits) => (-1, digits),
        None => (1, offset.strip_prefix('+').unwrap_or(offset)),
    };
    let number = |digits: &str| digits.parse::<u8>().ok().map(i32::from);
    let (hours, minutes) = match (digits.split_once(':'), digits.split_once('.')) {
        (Some((hours, minutes)), _) => (number(hours)?, number(minutes)?),
        (_, Some((hours, "5"))) => (number(hours)?, 30),
        (_, Some((hours, "75"))) => (number(hours)?, 45),
        _ if digits.len() == 4 => (number(digits.get(..2)?)?, number(digits.get(2..)?)?),
        _ => (number(digits)?, 0),
    };
    let total = sign * (hours * 60 + minutes);
    (minutes < 60 && (-12 * 60..=14 * 60).contains(&total)).then_some(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zones_are_read_as_people_type_them() {
        for (typed, name, minutes) in [
            ("Asia/Tokyo", "Asia/Tokyo", 540),
            (" asia/tokyo ", "Asia/Tokyo", 540),
            ("JST", "Asia/Tokyo", 540),
            ("america/new york", "America/New_York", -300),
            ("UTC+9", "UTC+09:00", 540),
            ("ＵＴＣ＋９", "UTC+09:00", 540),
            ("GMT -3:30", "UTC-03:30", -210),
            ("+05:30", "UTC+05:30", 330),
            ("+0545", "UTC+05:45", 345),
            ("5.5", "UTC+05:30", 330),
            ("utc", "UTC", 0),
            ("UTCー5", "UTC-05:00", -300),
            ("Etc/GMT-9", "Etc/GMT-9", 540),
            ("new york", "America/New_York", -300),
            ("São Paulo", "America/Sao_Paulo", -180),
            ("buenos aires", "America/Argentina/Buenos_Aires", -180),
            ("Oslo", "Europe/Oslo", 60),
            ("ﾆｭｰﾖｰｸ", "America/New_York", -300),
            ("日本時間", "Asia/Tokyo", 540),
            ("Germany", "Europe/Berlin", 60),
            ("EST", "America/New_York", -300),
            ("Pacific Time", "America/Los_Angeles", -480),
        ] {
            let zone = Zone::parse(typed).unwrap_or_else(|| panic!("{typed}"));
            let offset = zone.time_zone().to_offset("2026-01-15T00:00Z".parse().unwrap());
            assert_eq!((zone.name(), offset.seconds() / 60), (name, minutes), "{typed}");
        }
        for typed in
            ["", "Mars/Olympus", "UTC+25", "+9:75", "../etc/passwd", "+あい", "USA", "west", "-"]
        {
            assert_eq!(Zone::parse(typed), None, "{typed}");
        }
    }

    #[test]
    fn every_alias_gives_its_own_zone() {
        for (zone, names) in ALIASES {
            for name in names.split(',') {
                assert_eq!(Zone::parse(name), Some(Zone((*zone).to_owned())), "{name}");
            }
        }
    }
}
