//! STOMP frames as they are written on the wire, and as people paste them.

use super::{ReadError, ReadErrorKind};
use crate::topology::Frame;

const ESCAPES: [(char, char); 4] = [('\\', '\\'), (':', 'c'), ('\n', 'n'), ('\r', 'r')];

/// The end of the frame may be a NUL, `^@` or nothing.
pub fn read(text: &str) -> Result<Frame, ReadError> {
    let text = super::without_bom(text);
    let (text, rest) = text.split_once('\0').unwrap_or((text, ""));
    if !rest.trim().is_empty() {
        let before = format!("{text}{}", &rest[..rest.len() - rest.trim_start().len()]);

        return Err(ReadError::at(before.matches('\n').count() + 1, 1, ReadErrorKind::SecondFrame));
    }
    let text = text.trim_end().strip_suffix("^@").unwrap_or(text);
    let mut lines = text.lines().zip(1..).skip_while(|(line, _)| line.trim().is_empty());
    let (command, _) = lines.next().ok_or(ReadErrorKind::NoFrame)?;
    let mut frame = Frame::new(command.trim());
    for (line, number) in lines.by_ref().take_while(|(line, _)| !line.trim().is_empty()) {
        let error = |kind| ReadError::at(number, 1, kind);
        let no_colon = || error(ReadErrorKind::HeaderWithoutColon);
        let (name, value) = line.trim_start().split_once(':').ok_or_else(no_colon)?;
        frame.headers.push((unescape(name).map_err(error)?, unescape(value).map_err(error)?));
    }
    frame.body = lines.map(|(line, _)| line).collect::<Vec<_>>().join("\n").into();
    Ok(frame)
}

fn unescape(text: &str) -> Result<String, ReadErrorKind> {
    let (mut letters, mut plain) = (text.chars(), String::new());
    while let Some(letter) = letters.next() {
        let escaped = |code| ESCAPES.iter().find(|it| it.1 == code).map(|it| it.0);
        let letter = if letter == '\\' { letters.next().and_then(escaped) } else { Some(letter) };
        plain.push(letter.ok_or(ReadErrorKind::BadHeaderEscape)?);
    }
    Ok(plain)
}

fn escape(text: &str) -> String {
    ESCAPES
        .iter()
        .fold(text.into(), |text, (plain, code)| text.replace(*plain, &format!("\\{code}")))
}

/// A frame as it is on the wire, but for the NUL at its end.
pub fn write(frame: &Frame) -> String {
    let headers =
        frame.headers.iter().map(|(name, value)| format!("\n{}:{}", escape(name), escape(value)));
    let gap = if frame.body.is_empty() { "" } else { "\n\n" };
    format!("{}{}{gap}{}", frame.command, headers.collect::<String>(), frame.body)
}
