//! Finds what looks like a credential in JSON, and puts a stand-in in its place.
//!
//! Removing a field would change routes: a headers binding that loses a condition matches more
//! messages, or fewer. Equal credentials get the same stand-in and others another, so a binding
//! still matches exactly the messages that it did.

use crate::topology::{Map, Value};
use std::ops::Range;

/// A stand-in is this and a number. It means nothing in a topic pattern or a regular expression.
const STAND_IN: &str = "left-out-";

/// A word that ends in one of these makes a name a credential's, as in `dbpassword`.
const SECRET_ENDINGS: [&str; 14] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "pwd",
    "secret",
    "token",
    "credential",
    "authorization",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "jwt",
];
/// These do so only as the last word: `x-auth` is a credential, and `auth-service` is not.
const SECRET_LAST_WORDS: [&str; 6] = ["pass", "pw", "auth", "authentication", "bearer", "cookie"];
/// Most keys here are routing keys. One that follows such a word is not.
const SECRET_KEYS: [&str; 15] = [
    "api",
    "access",
    "account",
    "app",
    "auth",
    "client",
    "encryption",
    "hmac",
    "license",
    "master",
    "private",
    "shared",
    "signing",
    "ssh",
    "subscription",
];
/// A name that ends in one of these says something about a credential, as `token-type` does.
const DESCRIBING_WORDS: [&str; 10] =
    ["type", "ttl", "count", "length", "expiry", "expires", "url", "uri", "queue", "exchange"];
/// Fields that hold a name or a key that routes. In those, `token=new` is no assignment.
const ROUTING_FIELDS: [&str; 10] =
    ["name", "vhost", "source", "destination", "exchange", "queue", "key", "pattern", "cc", "bcc"];

/// Replaces credentials, in as many values as belong together.
pub(super) struct Redactor {
    stand_ins: Map<Value, String>,
    /// Numbers up to this one are taken, by stand-ins from an earlier sharing.
    taken: usize,
}

impl Redactor {
    /// `values` are all that will be redacted.
    pub(super) fn new(values: &[&Value]) -> Redactor {
        let mut taken = 0;
        for value in values {
            for rest in value.to_string().split(STAND_IN).skip(1) {
                let digits = rest.split(|letter: char| !letter.is_ascii_digit()).next();
                let number = digits.and_then(|digits| digits.parse::<u16>().ok());
                taken = taken.max(number.map_or(0, usize::from));
            }
        }
        Redactor { stand_ins: Map::default(), taken }
    }

    /// Redacts the value of `field`, at any depth. Adds the name of each field that changed to `found`.
    pub(super) fn redact(&mut self, field: &str, value: &mut Value, found: &mut Vec<String>) {
        if is_secret_name(field) && could_be_secret(value) {
            *value = Value::Text(self.stand_in(value.clone()));
            found.push(field.into());
            return;
        }
        match value {
            Value::Text(text) => {
                let has_changed = self.redact_text(field, text);
                if has_changed {
                    found.push(field.into());
                }
            }
            Value::List(items) => {
                for item in items {
                    self.redact(field, item, found);
                }
            }
            Value::Nested(fields) => {
                let is_setting = names_a_secret(fields);
                for (name, inner) in fields {
                    if self.replace_spans(name, uris_with_password) {
                        found.push(name.clone());
                    }
                    if is_setting && name == "value" && could_be_secret(inner) {
                        *inner = Value::Text(self.stand_in(inner.clone()));
                        found.push(field.into());
                    } else {
                        self.redact(name, inner, found);
                    }
                }
            }
            _ => {}
        }
    }

    /// Replaces only URIs with a password. True if there was one.
    pub(super) fn redact_name(&mut self, name: &mut String) -> bool {
        self.replace_spans(name, uris_with_password)
    }

    /// True if the text changed.
    fn redact_text(&mut self, field: &str, text: &mut String) -> bool {
        let is_routing =
            words(field).last().is_some_and(|word| ROUTING_FIELDS.contains(&word.as_str()));
        // A field of the author's own may have such a name, and a connection string in it.
        if is_routing && !text.contains([';', '?', '{']) {
            return self.redact_name(text);
        }
        // A body is often JSON, whose fields have names too.
        if text.trim_start().starts_with(['{', '['])
            && let Ok(mut json) = serde_json::from_str::<Value>(text)
        {
            let mut found = Vec::new();
            self.redact("", &mut json, &mut found);
            if !found.is_empty() {
                *text = json.to_string();
            }
            return !found.is_empty();
        }
        let had_uri = self.replace_spans(text, uris_with_password);
        let had_assignment = self.replace_spans(text, assigned_secrets);
        had_uri || had_assignment
    }

    fn replace_spans(&mut self, text: &mut String, find: fn(&str) -> Vec<Range<usize>>) -> bool {
        let spans = find(text);
        if spans.is_empty() {
            return false;
        }
        let mut redacted = String::new();
        let mut copied = 0;
        for span in spans {
            redacted += &text[copied..span.start];
            copied = span.end;
            redacted += &self.stand_in(text[span].into());
        }
        *text = redacted + &text[copied..];
        true
    }

    fn stand_in(&mut self, secret: Value) -> String {
        let number = self.taken + self.stand_ins.len() + 1;
        self.stand_ins.entry(secret).or_insert_with(|| format!("{STAND_IN}{number}")).clone()
    }
}

/// A flag holds no secret, and a null in a binding only asks that a header be there.
fn could_be_secret(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(_) => false,
        Value::Text(text) => !text.is_empty() && !is_stand_in(text),
        _ => true,
    }
}

fn is_stand_in(text: &str) -> bool {
    text.strip_prefix(STAND_IN).is_some_and(|number| number.parse::<usize>().is_ok())
}

/// As in `{"name": "DB_PASSWORD", "value": "…"}`.
fn names_a_secret(fields: &[(String, Value)]) -> bool {
    fields.iter().any(|(field, value)| {
        matches!(field.as_str(), "name" | "key") && value.as_text().is_some_and(is_secret_name)
    })
}

fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        [] | [.., "routing" | "binding", "key"] => false,
        [.., last] if DESCRIBING_WORDS.contains(&last) => false,
        [.., last] if SECRET_LAST_WORDS.contains(&last) => true,
        _ => {
            let is_key = |pair: &[&str]| SECRET_KEYS.contains(&pair[0]) && pair[1] == "key";
            words.iter().any(|word| is_secret_word(word)) || words.windows(2).any(is_key)
        }
    }
}

fn is_secret_word(word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    word.contains("password") || SECRET_ENDINGS.iter().any(|ending| singular.ends_with(ending))
}

/// The words of `x-api-key`, `API_KEY_2` or `apiKey`, in lower case and without numbers.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// Where `scheme://user:password@host/…` stands in the text, from first to last.
fn uris_with_password(text: &str) -> Vec<Range<usize>> {
    let is_in_scheme = |letter: char| letter.is_ascii_alphanumeric() || letter == '+';
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut marks = text.match_indices("://").map(|(at, _)| at).peekable();
    while let Some(mark) = marks.next() {
        let start = text[..mark].trim_end_matches(is_in_scheme).len();
        let rest = &text[mark + 3..marks.peek().copied().unwrap_or(text.len())];
        // People leave any sign unescaped in a password, so only a space ends the search for `@`.
        let rest = rest.split(char::is_whitespace).next().unwrap_or_default();
        let Some((user_info, host)) = rest.rsplit_once('@') else { continue };
        if !has_password(user_info) {
            continue;
        }
        let host = host.split(['"', '\'', '<', '>', ',', ')']).next().unwrap_or_default();
        let end = mark + 3 + user_info.len() + 1 + host.len();
        let previous_end = spans.last().map_or(0, |span| span.end);
        spans.push(start.max(previous_end)..end);
    }
    spans
}

/// False also where the `@` is in the path, as in `https://host:8080/users/@me`.
fn has_password(user_info: &str) -> bool {
    let Some((user, password)) = user_info.split_once(':') else { return false };
    let after_digits = password.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_port = after_digits.len() < password.len() && after_digits.starts_with(['/', '?']);
    !password.is_empty() && !is_port && !user.contains(['/', '?', '['])
}

/// Where the value of `password=…` or `password: …` stands, in a query, a connection string or prose.
fn assigned_secrets(text: &str) -> Vec<Range<usize>> {
    const QUOTES: [char; 2] = ['"', '\''];
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, sign) in text.match_indices(['=', ':']) {
        if spans.last().is_some_and(|span| at < span.end) {
            continue;
        }
        let before = text[..at].trim_end_matches(' ');
        // A statement that is commented out may have JSON in a string, whose quotes are escaped.
        let unquoted = before.trim_end_matches(QUOTES).trim_end_matches('\\');
        let name = &unquoted[unquoted.trim_end_matches(is_in_name).len()..];
        let after = text[at + 1..].trim_start_matches(' ');
        // `auth:login` is a name with a colon in it.
        let is_assignment =
            sign == "=" || text[at + 1..].starts_with(' ') || unquoted.len() < before.len();
        if !is_assignment || !is_secret_name(name) {
            continue;
        }
        let (after, length) = if after.starts_with(QUOTES) {
            (&after[1..], after[1..].find(&after[..1]))
        } else if let Some(after) = after.strip_prefix("\\\"") {
            (after, after.find("\\\""))
        } else {
            let after = after.trim_start_matches("Bearer ").trim_start_matches("Basic ");
            (after, after.find(|letter: char| letter.is_whitespace() || "&;".contains(letter)))
        };
        let secret = &after[..length.unwrap_or(after.len())];
        if !secret.is_empty() && !is_stand_in(secret) {
            let start = text.len() - after.len();
            spans.push(start..start + secret.len());
        }
    }
    spans
}
