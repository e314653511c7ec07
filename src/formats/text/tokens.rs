//! Splits a line into words and `name=value` pairs, and quotes them again.

use crate::formats::ReadError;
use crate::formats::error::SyntaxError;
use crate::topology::{Table, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub column: usize,
    pub text: String,
    /// A quoted word is never a keyword.
    pub quoted: bool,
    /// What follows `=`.
    pub value: Option<Value>,
    /// The value for where only text will do, so that `1.10` does not become `1.1`.
    pub spelling: String,
}

/// As Mermaid writes `->`, and as word processors correct it.
const OTHER_ARROWS: [&str; 2] = ["-->", "→"];
const WRONG_QUOTES: [char; 5] = ['“', '”', '‘', '’', '\''];
const COMMAS: [char; 3] = [',', '，', '、'];

/// A line may end with LF, CRLF or CR.
pub fn lines(source: &str) -> impl Iterator<Item = &str> {
    source.lines().flat_map(|line| line.split('\r'))
}

/// Any text as lines of comment, so that none of it can be read as a statement.
pub fn comment_lines(text: &str) -> Vec<String> {
    let filled = lines(text).map(str::trim).filter(|line| !line.is_empty());
    filled
        .map(|line| if line.starts_with("//") { line.into() } else { format!("// {line}") })
        .collect()
}

/// The tokens of a line, and its comment.
pub fn tokenize(line: &str, number: usize) -> Result<(Vec<Token>, &str), ReadError> {
    let mut tokens = Vec::new();
    let (mut rest, mut column, mut counted) = (line.trim_start(), 1, 0);
    while !rest.is_empty() && !rest.starts_with("//") {
        let start = line.len() - rest.len();
        column += line[counted..start].chars().count();
        counted = start;
        let token =
            next_token(&mut rest, column).map_err(|cause| ReadError::at(number, column, cause))?;
        tokens.push(token);
        rest = rest.trim_start();
    }
    Ok((tokens, rest))
}

fn next_token(rest: &mut &str, column: usize) -> Result<Token, SyntaxError> {
    check_quotes(rest)?;
    if rest.starts_with('=') {
        return Err(SyntaxError::PairWithoutName);
    }
    let quoted = rest.starts_with('"');
    let text = if quoted {
        json(rest)?.as_text().unwrap_or_default().into()
    } else if rest.starts_with("@\"") {
        *rest = &rest[1..];
        format!("@{}", json(rest)?.as_text().unwrap_or_default())
    } else {
        let word = bare(rest, &['=']);
        if OTHER_ARROWS.contains(&word) { "->".into() } else { word.into() }
    };
    let (mut value, mut spelling) = (None, String::new());
    if let Some(after) = rest.strip_prefix('=') {
        *rest = after;
        check_quotes(rest)?;
        let read = if rest.starts_with(['"', '[', '{']) {
            json(rest)?
        } else if rest.chars().next().is_none_or(char::is_whitespace) {
            return Err(SyntaxError::PairWithoutValue);
        } else {
            // People separate pairs with commas too.
            Value::from_typed(bare(rest, &[]).trim_end_matches(','))
        };
        let typed = after[..after.len() - rest.len()].trim_end_matches(',');
        spelling = read.as_text().unwrap_or(typed).into();
        value = Some(read);
        *rest = rest.strip_prefix(',').unwrap_or(rest);
    }
    if rest.starts_with(|next: char| !next.is_whitespace()) {
        return Err(SyntaxError::NoSpaceAfterQuote);
    }
    Ok(Token { column, text, quoted, value, spelling })
}

fn check_quotes(rest: &str) -> Result<(), SyntaxError> {
    if rest.starts_with(WRONG_QUOTES) { Err(SyntaxError::WrongQuotes) } else { Ok(()) }
}

fn bare<'a>(rest: &mut &'a str, stops: &[char]) -> &'a str {
    let end = rest.find(|next: char| next.is_whitespace() || stops.contains(&next));
    let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after;
    word
}

fn json(rest: &mut &str) -> Result<Value, SyntaxError> {
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
    let value = values.next().and_then(Result::ok);
    let value = value.ok_or(SyntaxError::Unclosed)?;
    *rest = &rest[values.byte_offset()..];
    Ok(value)
}

/// Reads `a=1 b="two words"`, as typed on a headers binding.
pub fn read_pairs(line: &str) -> Result<Table, ReadError> {
    let pair = |token: Token| match token.value {
        Some(value) => Ok((token.text, value)),
        None => Err(SyntaxError::NotAPair(token.text).into()),
    };
    let spaced = with_spaces_for_commas(line);
    let (tokens, _) = tokenize(&spaced, 1).map_err(ReadError::without_place)?;
    tokens.into_iter().map(pair).collect()
}

/// A comma, a Chinese one too, parts two pairs if a name and `=` follow it outside quotes.
fn with_spaces_for_commas(line: &str) -> String {
    let (mut spaced, mut is_quoted, mut is_escaped) = (String::new(), false, false);
    let mut letters = line.chars();
    while let Some(letter) = letters.next() {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = is_quoted && letter == '\\' && !is_escaped;
        let mut after = letters.as_str().trim_start().chars();
        let parts_pairs = COMMAS.contains(&letter)
            && !is_quoted
            && after.find(|next| "=,，、\" ".contains(*next)) == Some('=');
        spaced.push(if parts_pairs { ' ' } else { letter });
    }
    spaced
}

/// The opposite of [`read_pairs`].
pub fn write_pairs(table: &Table) -> String {
    // A bare comma in a name would part two pairs.
    let name = |it: &str| if it.contains(COMMAS) { Value::from(it).to_string() } else { word(it) };
    table.iter().map(|(it, value)| pair(&name(it), value)).collect::<Vec<_>>().join(" ")
}

fn is_plain(text: &str) -> bool {
    let is_special = |letter: char| {
        let turns_text = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        letter.is_whitespace()
            || letter.is_control()
            || turns_text
            || "=\"“”\u{feff}".contains(letter)
    };
    !text.is_empty()
        && !text.contains(is_special)
        && !text.starts_with("//")
        && !text.starts_with(WRONG_QUOTES)
}

/// Quotes a name or a key if it needs that.
pub fn word(text: &str) -> String {
    const KEYWORDS: [&str; 7] =
        ["->", "(queue)", "(exchange)", "disconnected", "stopped", "requeue", "exclusive"];
    if is_plain(text)
        && !text.starts_with('@')
        && !OTHER_ARROWS.contains(&text)
        && !KEYWORDS.iter().any(|it| it.eq_ignore_ascii_case(text))
    {
        text.into()
    } else {
        Value::from(text).to_string()
    }
}

pub fn pair(name: &str, value: &Value) -> String {
    let typed = value.to_typed();
    let is_bare = is_plain(&typed) && !typed.starts_with(['[', '{']) && !typed.ends_with(COMMAS);
    format!("{name}={}", if is_bare { typed } else { value.to_string() })
}
