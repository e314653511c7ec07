//! A policy's regular expression. The broker uses PCRE, on the bytes of a name.
//!
//! `regex-lite` has no look-arounds, and real policies are full of `^(?!amq\.)`. So a pattern is
//! cut at its outermost look-arounds, and the pieces are tried at each place in the name.

use regex_lite::Regex;

const LOOK_AROUNDS: [&str; 4] = ["(?=", "(?!", "(?<=", "(?<!"];

#[derive(Clone)]
enum Piece {
    /// Takes a stretch of the name.
    Span(Regex),
    Ahead(Regex, bool),
    Behind(Regex, bool),
}

#[derive(Clone)]
pub struct Pattern {
    whole: Option<Regex>,
    /// The alternatives, if the pattern has look-arounds.
    pieced: Vec<Vec<Piece>>,
}

/// One character for each byte.
fn bytewise(text: &str) -> String {
    text.bytes().map(char::from).collect()
}

fn compile(source: &str) -> Result<Regex, String> {
    Regex::new(source).map_err(|error| error.to_string().replace("not supported", "not simulated"))
}

impl Pattern {
    pub(super) fn new(source: &str) -> Result<Pattern, String> {
        let source = bytewise(source);
        if !LOOK_AROUNDS.iter().any(|opening| source.contains(opening)) {
            return Ok(Pattern { whole: Some(compile(&source)?), pieced: Vec::new() });
        }
        let atoms = atoms(&source);
        let pieced = atoms.split(|atom| *atom == "|").map(pieces).collect::<Result<_, _>>()?;
        Ok(Pattern { whole: None, pieced })
    }

    pub(super) fn required_text(&self) -> &[u8] {
        &[]
    }

    pub(super) fn folded(name: &str) -> Vec<u8> {
        name.as_bytes().to_ascii_lowercase()
    }

    pub(super) fn matches(&self, name: &str) -> Option<bool> {
        let name = bytewise(name);
        Some(
            self.whole.as_ref().is_some_and(|regex| regex.is_match(&name))
                || self.pieced.iter().any(|pieces| matches_in_turn(pieces, &name)),
        )
    }
}

/// Cuts a pattern into its outermost groups, classes, escapes and single characters.
fn atoms(source: &str) -> Vec<&str> {
    let (mut atoms, mut start) = (Vec::new(), 0);
    let (mut depth, mut in_class, mut is_escaped) = (0_usize, false, false);
    for (at, letter) in source.char_indices() {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '[' | ']' => in_class = letter == '[',
            '(' if !in_class => depth += 1,
            ')' if !in_class => depth = depth.saturating_sub(1),
            _ => {}
        }
        let end = at + letter.len_utf8();
        if (depth == 0 && !in_class && !is_escaped) || end == source.len() {
            atoms.push(&source[std::mem::replace(&mut start, end)..end]);
        }
    }
    atoms
}

/// Whether anything in a group is optional, or repeats a number of times that can vary.
fn is_open_ended(group: &str) -> bool {
    let inside = group.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or_default();
    let mut in_braces = false;
    atoms(inside.trim_start_matches('?')).into_iter().any(|atom| {
        in_braces = atom == "{" || (in_braces && atom != "}");
        ["*", "+", "?"].contains(&atom) || (in_braces && atom == ",") || is_open_ended(atom)
    })
}

fn pieces(atoms: &[&str]) -> Result<Vec<Piece>, String> {
    let opening_of = |atom: &str| LOOK_AROUNDS.into_iter().find(|it| atom.starts_with(it));
    let is_plain = |atom: &str| opening_of(atom).is_none() && !["^", "$"].contains(&atom);
    let runs = atoms.chunk_by(|a, b| is_plain(a) && is_plain(b)).map(<[&str]>::concat);
    runs.map(|run| match opening_of(&run) {
        None if run == "^" => Ok(Piece::Behind(compile("^$")?, true)),
        None if run == "$" => Ok(Piece::Ahead(compile("^$")?, true)),
        None => Ok(Piece::Span(compile(&format!("^(?:{run})$"))?)),
        Some(opening) => {
            let (group, wanted) = (format!("(?:{}", &run[opening.len()..]), opening.ends_with('='));
            Ok(match opening.contains('<') {
                true if is_open_ended(&group) => {
                    return Err("a look-behind must have a fixed length".into());
                }
                true => Piece::Behind(compile(&format!("{group}$"))?, wanted),
                false => Piece::Ahead(compile(&format!("^{group}"))?, wanted),
            })
        }
    })
    .collect()
}

fn matches_in_turn(pieces: &[Piece], name: &str) -> bool {
    let places: Vec<usize> = (0..=name.len()).filter(|at| name.is_char_boundary(*at)).collect();
    let mut reached = places.clone();
    for piece in pieces {
        match piece {
            Piece::Ahead(regex, wanted) => {
                reached.retain(|&at| regex.is_match(&name[at..]) == *wanted)
            }
            Piece::Behind(regex, wanted) => {
                reached.retain(|&at| regex.is_match(&name[..at]) == *wanted)
            }
            Piece::Span(regex) => {
                let ends_at = |&end: &usize| {
                    reached.iter().any(|&at| at <= end && regex.is_match(&name[at..end]))
                };
                reached = places.iter().copied().filter(ends_at).collect();
            }
        }
    }
    !reached.is_empty()
}
