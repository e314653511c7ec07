//! Topic matching as its definition reads, to compare the real thing with.

pub fn words(key: &str) -> Vec<&str> {
    if key.is_empty() { vec![] } else { key.split('.').collect() }
}

pub fn topic_matches(pattern: &[&str], key: &[&str]) -> bool {
    match (pattern, key) {
        ([], _) => key.is_empty(),
        (["#", rest @ ..], _) => (0..=key.len()).any(|taken| topic_matches(rest, &key[taken..])),
        ([wanted, rest @ ..], [word, others @ ..]) => {
            (*wanted == "*" || wanted == word) && topic_matches(rest, others)
        }
        (_, []) => false,
    }
}
