//! The slot of a value, bit for bit as RabbitMQ finds it: by Erlang's `phash2` and its `exs1024`
//! generator. A library's jump hash uses another generator, and gives other slots.

use crate::topology::Value;

/// `phash2` starts each type of term from its own multiple of this.
const GOLDEN: u32 = 0x9E37_79B9;

/// The seed of a header or a property. `None` for an empty list or table, on which a broker fails.
pub fn seed_of(value: &Value) -> Option<u32> {
    let mut hash = Hash(0);
    match value {
        // The generator takes only the low bits.
        Value::Int(number) => return Some(*number as u32),
        Value::List(items) => hash.field(None, items.first()?),
        Value::Nested(fields) => {
            let (name, value) = fields.first()?;
            hash.field(Some(name), value);
        }
        _ => hash.value(value),
    }
    Some(hash.finish())
}

pub fn seed_of_text(text: &str) -> u32 {
    let mut hash = Hash(0);
    hash.binary(text);
    hash.finish()
}

/// Jump consistent hashing. The result is below `slots`, which must not be 0.
pub fn slot(seed: u32, slots: u64) -> u64 {
    let mut random = Random::new(seed);
    let mut chosen = 0;
    loop {
        let jump = ((chosen + 1) as f64 / random.uniform()) as u64;
        if jump >= slots {
            return chosen;
        }
        chosen = jump;
    }
}

/// `phash2`, fed the terms that a broker decodes a value to.
struct Hash(u32);

impl Hash {
    fn finish(self) -> u32 {
        self.0 & ((1 << 27) - 1)
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.atom("undefined"),
            Value::Bool(flag) => self.atom(if *flag { "true" } else { "false" }),
            Value::Int(number) => self.integer(*number),
            Value::Float(number) => {
                // Adding zero turns -0.0 into 0.0.
                let bits = (number + 0.0).to_bits();
                self.words((bits >> 32) as u32, bits as u32, 12);
            }
            Value::Text(text) => self.binary(text),
            Value::List(items) => {
                items.iter().for_each(|item| self.field(None, item));
                self.end_of_list();
            }
            Value::Nested(fields) => {
                fields.iter().for_each(|(name, value)| self.field(Some(name), value));
                self.end_of_list();
            }
        }
    }

    /// A list's item is the tuple `{Type, Value}`, and a table's field is `{Name, Type, Value}`.
    fn field(&mut self, name: Option<&str>, value: &Value) {
        self.words(2 + u32::from(name.is_some()), 0, 9);
        if let Some(name) = name {
            self.binary(name);
        }
        self.atom(match value {
            Value::Null => "void",
            Value::Bool(_) => "bool",
            Value::Int(number) if i32::try_from(*number).is_ok() => "signedint",
            Value::Int(_) => "long",
            Value::Float(_) => "double",
            Value::Text(_) => "longstr",
            Value::List(_) => "array",
            Value::Nested(_) => "table",
        });
        self.value(value);
    }

    fn end_of_list(&mut self) {
        self.words(2, 0, 2);
    }

    fn integer(&mut self, number: i64) {
        let size = number.unsigned_abs();
        if !(-1 << 27..1 << 27).contains(&number) {
            return self.words(size as u32, (size >> 32) as u32, if number < 0 { 10 } else { 11 });
        }
        if number < 0 {
            self.words(size as u32, 0, 1);
        }
        self.words(number as u32, 0, 1);
    }

    /// An atom brings the PJW hash of its name.
    fn atom(&mut self, name: &str) {
        let mut own = 0_u32;
        for byte in name.bytes() {
            own = (own << 4).wrapping_add(byte.into());
            let top = own & 0xF000_0000;
            own ^= top ^ (top >> 24);
        }
        if self.0 == 0 { self.0 = own } else { self.words(own, 0, 3) }
    }

    fn words(&mut self, first: u32, second: u32, kind: u32) {
        let start = GOLDEN.wrapping_mul(kind);
        self.0 = mix([start, start, self.0], [first, second, 0])[2];
    }

    /// Bob Jenkins' lookup2, twelve bytes at a time.
    fn binary(&mut self, text: &str) {
        let mut state = [GOLDEN, GOLDEN, GOLDEN.wrapping_mul(13).wrapping_add(self.0)];
        let mut block = [0_u32; 3];
        for (at, byte) in text.bytes().enumerate() {
            block[at % 12 / 4] |= u32::from(byte) << (at % 4 * 8);
            if at % 12 == 11 {
                state = mix(state, std::mem::take(&mut block));
            }
        }
        if !text.is_empty() {
            block[2] = (block[2] << 8).wrapping_add(text.len() as u32);
            state = mix(state, block);
        }
        self.0 = state[2];
    }
}

fn mix([a, b, c]: [u32; 3], [x, y, z]: [u32; 3]) -> [u32; 3] {
    let (mut a, mut b, mut c) = (a.wrapping_add(x), b.wrapping_add(y), c.wrapping_add(z));
    for (first, second, third) in [(13, 8, 13), (12, 16, 5), (3, 10, 15)] {
        a = a.wrapping_sub(b).wrapping_sub(c) ^ (c >> first);
        b = b.wrapping_sub(c).wrapping_sub(a) ^ (a << second);
        c = c.wrapping_sub(a).wrapping_sub(b) ^ (b >> third);
    }
    [a, b, c]
}

/// xorshift1024*, seeded with the same number three times.
struct Random {
    state: [u64; 16],
    at: usize,
}

impl Random {
    fn new(seed: u32) -> Random {
        let part = |prime: u64| ((u64::from(seed) + 1) * prime) & ((1 << 21) - 1);
        let mut word = part(2_097_131) << 43 | part(2_097_133) << 22 | part(2_097_143) << 1 | 1;
        let mut state = [0; 16];
        for place in state.iter_mut().rev() {
            word ^= word >> 12;
            word ^= word << 25;
            word ^= word >> 27;
            *place = word.wrapping_mul(2_685_821_657_736_338_717);
        }
        Random { state, at: 0 }
    }

    /// From 0 to 1.
    fn uniform(&mut self) -> f64 {
        let old = self.state[self.at % 16];
        self.at += 1;
        let word = &mut self.state[self.at % 16];
        let new = *word ^ (*word << 31);
        *word = old ^ (old >> 30) ^ new ^ (new >> 11);
        word.wrapping_mul(1_181_783_497_276_652_981) as f64 / 18_446_744_073_709_551_616.0
    }
}
