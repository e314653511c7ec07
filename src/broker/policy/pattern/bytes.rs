//! Sets of bytes, and the Latin-1 character tables that Erlang builds PCRE with.

/// A set of bytes, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByteSet([u32; 8]);

impl ByteSet {
    pub const ALL: ByteSet = ByteSet([u32::MAX; 8]);

    pub fn of(is_member: &dyn Fn(u8) -> bool) -> ByteSet {
        let mut set = ByteSet::default();
        for byte in (0..=u8::MAX).filter(|&byte| is_member(byte)) {
            set.insert(byte, false);
        }
        set
    }

    pub fn single(byte: u8, ignores_case: bool) -> ByteSet {
        let mut set = ByteSet::default();
        set.insert(byte, ignores_case);
        set
    }

    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 32)] & (1 << (byte % 32)) != 0
    }

    pub fn insert(&mut self, byte: u8, ignores_case: bool) {
        let other = if ignores_case { other_case(byte) } else { byte };
        for member in [byte, other] {
            self.0[usize::from(member / 32)] |= 1 << (member % 32);
        }
    }

    pub fn add(&mut self, other: ByteSet) {
        for (own, added) in self.0.iter_mut().zip(other.0) {
            *own |= added;
        }
    }

    pub fn inverted_if(self, is_inverted: bool) -> ByteSet {
        if is_inverted { ByteSet(self.0.map(|bits| !bits)) } else { self }
    }
}

pub fn is_upper(byte: u8) -> bool {
    matches!(byte, b'A'..=b'Z' | 0xC0..=0xD6 | 0xD8..=0xDE)
}

pub fn is_letter(byte: u8) -> bool {
    is_upper(byte) || matches!(byte, b'a'..=b'z' | 0xAA | 0xB5 | 0xBA | 0xDF..=0xF6 | 0xF8..=0xFF)
}

pub fn is_word(byte: u8) -> bool {
    is_letter(byte) || byte.is_ascii_digit() || byte == b'_'
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

pub fn is_horizontal_space(byte: u8) -> bool {
    matches!(byte, b'\t' | b' ' | 0xA0)
}

pub fn is_vertical_space(byte: u8) -> bool {
    matches!(byte, b'\n'..=b'\r' | 0x85)
}

pub fn lower_case(byte: u8) -> u8 {
    if is_upper(byte) { byte + 32 } else { byte }
}

fn other_case(byte: u8) -> u8 {
    if is_upper(byte.wrapping_sub(32)) { byte - 32 } else { lower_case(byte) }
}

/// The class that a name such as `alpha` stands for in `[[:alpha:]]`.
pub fn posix_class(name: &[u8], ignores_case: bool) -> Option<ByteSet> {
    fn is_control(byte: u8) -> bool {
        matches!(byte, 0..=0x1F | 0x7F..=0x9F)
    }
    let is_member: fn(u8) -> bool = match name {
        b"alpha" => is_letter,
        b"lower" | b"upper" if ignores_case => is_letter,
        b"lower" => |byte| is_letter(byte) && !is_upper(byte),
        b"upper" => is_upper,
        b"alnum" => |byte| is_letter(byte) || byte.is_ascii_digit(),
        // PCRE builds it from `print` and `cntrl`, which in Latin-1 leave nothing out.
        b"ascii" => |_| true,
        b"blank" => |byte| matches!(byte, b'\t' | b' '),
        b"cntrl" => is_control,
        b"digit" => |byte| byte.is_ascii_digit(),
        b"graph" => |byte| !is_control(byte) && byte != b' ',
        b"print" => |byte| !is_control(byte),
        b"punct" => |byte| byte == b'_' || !(is_control(byte) || is_word(byte) || byte == b' '),
        b"space" => is_space,
        b"word" => is_word,
        b"xdigit" => |byte| byte.is_ascii_hexdigit(),
        _ => return None,
    };
    Some(ByteSet::of(&is_member))
}
