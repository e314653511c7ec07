//! Unicode properties, as in `\p{Lu}`. Each byte of a name counts as a Latin-1 character.

use super::bytes::{self, ByteSet};

/// The scripts and categories that PCRE 8.45 knows, and that no Latin-1 character is in.
const WITHOUT_MEMBERS: &str = "\
    Arabic Armenian Avestan Balinese Bamum Bassa_Vah Batak Bengali Bopomofo Brahmi Braille \
    Buginese Buhid Canadian_Aboriginal Carian Caucasian_Albanian Chakma Cham Cherokee Coptic \
    Cuneiform Cypriot Cyrillic Deseret Devanagari Duployan Egyptian_Hieroglyphs Elbasan Ethiopic \
    Georgian Glagolitic Gothic Grantha Greek Gujarati Gurmukhi Han Hangul Hanunoo Hebrew \
    Hiragana Imperial_Aramaic Inherited Inscriptional_Pahlavi Inscriptional_Parthian Javanese \
    Kaithi Kannada Katakana Kayah_Li Kharoshthi Khmer Khojki Khudawadi Lao Lepcha Limbu Linear_A \
    Linear_B Lisu Lycian Lydian Mahajani Malayalam Mandaic Manichaean Meetei_Mayek Mende_Kikakui \
    Meroitic_Cursive Meroitic_Hieroglyphs Miao Modi Mongolian Mro Myanmar Nabataean New_Tai_Lue \
    Nko Ogham Ol_Chiki Old_Italic Old_North_Arabian Old_Permic Old_Persian Old_South_Arabian \
    Old_Turkic Oriya Osmanya Pahawh_Hmong Palmyrene Pau_Cin_Hau Phags_Pa Phoenician \
    Psalter_Pahlavi Rejang Runic Samaritan Saurashtra Sharada Shavian Siddham Sinhala \
    Sora_Sompeng Sundanese Syloti_Nagri Syriac Tagalog Tagbanwa Tai_Le Tai_Tham Tai_Viet Takri \
    Tamil Telugu Thaana Thai Tibetan Tifinagh Tirhuta Ugaritic Vai Warang_Citi Yi Cn Co Cs Lm Lt \
    M Mc Me Mn Nl Zl Zp";

/// The bytes that have the property of this name, if there is one.
pub fn property(name: &[u8]) -> Option<ByteSet> {
    let is_member: fn(u8) -> bool = match name {
        b"Any" => |_| true,
        b"Latin" => is_latin,
        b"Common" => |byte| !is_latin(byte),
        b"L&" => |byte| matches!(category(byte), b"Lu" | b"Ll"),
        b"Xan" => is_alphanumeric,
        b"Xwd" => |byte| is_alphanumeric(byte) || byte == b'_',
        b"Xsp" | b"Xps" => {
            |byte| bytes::is_horizontal_space(byte) || bytes::is_vertical_space(byte)
        }
        b"Xuc" => |byte| matches!(byte, b'$' | b'@' | b'`' | 0xA0..),
        b"" => return None,
        _ => {
            let members = ByteSet::of(&|byte| category(byte).starts_with(name));
            let is_known = members != ByteSet::default()
                || WITHOUT_MEMBERS.split(' ').any(|known| known.as_bytes() == name);
            return is_known.then_some(members);
        }
    };
    Some(ByteSet::of(&is_member))
}

fn is_latin(byte: u8) -> bool {
    bytes::is_letter(byte) && byte != 0xB5
}

fn is_alphanumeric(byte: u8) -> bool {
    matches!(category(byte), [b'L' | b'N', _])
}

/// Unicode's general category.
fn category(byte: u8) -> &'static [u8; 2] {
    match byte {
        0xAA | 0xBA => b"Lo",
        _ if bytes::is_upper(byte) => b"Lu",
        _ if bytes::is_letter(byte) => b"Ll",
        b'0'..=b'9' => b"Nd",
        0xB2 | 0xB3 | 0xB9 | 0xBC..=0xBE => b"No",
        0..=0x1F | 0x7F..=0x9F => b"Cc",
        0xAD => b"Cf",
        b' ' | 0xA0 => b"Zs",
        b'+' | b'<'..=b'>' | b'|' | b'~' | 0xAC | 0xB1 | 0xD7 | 0xF7 => b"Sm",
        b'$' | 0xA2..=0xA5 => b"Sc",
        b'^' | b'`' | 0xA8 | 0xAF | 0xB4 | 0xB8 => b"Sk",
        0xA6 | 0xA9 | 0xAE | 0xB0 => b"So",
        b'_' => b"Pc",
        b'-' => b"Pd",
        b'(' | b'[' | b'{' => b"Ps",
        b')' | b']' | b'}' => b"Pe",
        0xAB => b"Pi",
        0xBB => b"Pf",
        _ => b"Po",
    }
}
