//! Counts, times and lists, as English sentences have them.

use super::Millis;

/// A count with its noun: "1 queue", "2 queues".
pub fn plural(count: usize, noun: &str) -> String {
    if count == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with('e')) {
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// "250 ms", "1.5 s", "2 min", "1 h".
pub fn duration(millis: Millis) -> String {
    let units = [(86_400_000, "d"), (3_600_000, "h"), (60_000, "min"), (1000, "s")];
    let (size, unit) = units.into_iter().find(|(size, _)| millis >= *size).unwrap_or((1, "ms"));
    match (millis / size, millis % size * 10 / size) {
        (whole, 0) => format!("{whole} {unit}"),
        (whole, tenths) => format!("{whole}.{tenths} {unit}"),
    }
}

/// A finite number, with no point if it is whole: "12", "0.25". `Display` would add 6 kB to the wasm.
pub fn decimal(number: f64) -> String {
    ryu::Buffer::new().format(number).trim_end_matches(".0").into()
}

/// A part of a whole, which must not be 0: "33%". It is rounded, but never to all or nothing.
pub fn percent(part: u64, whole: u64) -> String {
    match (200 * part + whole) / (2 * whole) {
        0 if part > 0 => "under 1%".into(),
        100 if part < whole => "over 99%".into(),
        rounded => format!("{rounded}%"),
    }
}

/// A list in a sentence: "a", "a and b", "a, b and c", "a, b, c, d and 5 more".
pub fn listed<T: AsRef<str>>(items: &[T]) -> String {
    const SHOWN: usize = 5;
    let mut words: Vec<String> = items.iter().take(SHOWN).map(|it| it.as_ref().into()).collect();
    if items.len() > SHOWN {
        words[SHOWN - 1] = format!("{} more", items.len() - SHOWN + 1);
    }
    match words.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}
