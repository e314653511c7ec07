//! Carries an author's comments over to a text that was printed anew.

use super::tokens::{Token, lines, tokenize};
use crate::topology::{Name, Set};

/// Each comment of `old` stays above or beside its statement. If that is gone, it moves above the
/// next one.
pub fn with_comments(printed: &str, old: &str) -> String {
    let mut statements = Set::<Name>::default();
    let printed: Vec<&str> = printed.lines().collect();
    for line in &printed {
        let tokens = tokenize(line, 0).map(|it| it.0).unwrap_or_default();
        statements.insert(unused(&tokens, &statements));
    }
    // What goes above each printed line, and beside it.
    let mut comments = vec![(String::new(), ""); printed.len()];
    let (mut seen, mut waiting) = (Set::default(), String::new());
    for (tokens, comment) in lines(old).filter_map(|line| tokenize(line, 0).ok()) {
        let identity = (!tokens.is_empty()).then(|| unused(&tokens, &seen));
        match identity.as_ref().and_then(|it| statements.get_index_of(it)) {
            Some(at) => comments[at] = (std::mem::take(&mut waiting), comment),
            None if comment.is_empty() => {}
            None => waiting = waiting + comment + "\n",
        }
        seen.extend(identity);
    }
    let mut text = String::new();
    for (line, (above, beside)) in printed.into_iter().zip(comments) {
        text.extend([&*above, line, if beside.is_empty() { "" } else { "  " }, beside, "\n"]);
    }
    text + &waiting
}

/// What tells a statement from others whatever its settings, and is not yet `taken`.
fn unused(tokens: &[Token], taken: &Set<Name>) -> Name {
    let keyword = tokens.first().map(|it| it.text.to_ascii_lowercase()).unwrap_or_default();
    let length = match &*keyword {
        "title" | "exported-by" => 0,
        "bind" => 5,
        "publish" | "send" | "subscribe" | "omitted" => 2,
        _ => 1,
    };
    let words = tokens.iter().skip(1).filter(|it| it.value.is_none()).take(length);
    let mut identity = words.fold(keyword, |text, it| text + " " + &it.text);
    // Of lines that differ only in their pairs, the first few are told apart by their order.
    for _ in 0..32 {
        if !taken.contains(&*identity) {
            return identity.into();
        }
        identity.push('\n');
    }
    taken.len().to_string().into()
}
