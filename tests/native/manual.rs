//! Keeps the manual true: its links lead somewhere, and each of its examples has a test.

use crate::support::manual::{examples, read, root, split};
use hoplab::editor::lesson::LESSONS;
use hoplab::formats::read_document;
use std::fs;

/// A page of `docs/`, the languages of its blocks in order, and the tests that run them.
const CHECKED: [(&str, &str, &str); 10] = [
    ("clients", "hoplab text", "native/playback/producers.rs native/playback/stomp.rs"),
    ("command-line", "console sh console sh sh", "native/cli/examples.rs"),
    // Its `sh` is RabbitMQ's own command, which nothing here runs.
    ("documents", "sh json text", "native/manual.rs browser/links.spec.js"),
    (
        "embedding",
        "sh html html markdown markdown sh js css js sh ts text",
        "browser/embedding.spec.js browser/recipes.spec.js",
    ),
    ("exporting", "sh sh sh sh", "native/cli/examples.rs"),
    (
        "generators",
        "sh markdown js js js python rst python sh yaml sh",
        "generators/sites.js generators/sphinx.spec.js browser/recipes.spec.js",
    ),
    ("reviewing", "yaml sh", "native/cli/reviewing.rs"),
    ("pull", "sh console sh", "native/cli/pull/mod.rs"),
    ("shovels", "hoplab", "native/shovels.rs"),
    ("text-form", "hoplab hoplab hoplab hoplab text hoplab", "native/formats/text_form.rs"),
];

fn docs() -> Vec<String> {
    let files = fs::read_dir(root().join("docs")).unwrap();
    let paths = files.map(|it| format!("docs/{}", it.unwrap().file_name().display()));
    paths.filter(|it| it.ends_with(".md")).collect()
}

fn pages() -> Vec<String> {
    let others =
        ["README.md", "CHANGELOG.md", "tests/conformance/README.md", "tests/formats/1/README.md"];
    docs().into_iter().chain(others.map(String::from)).collect()
}

/// As GitHub makes them.
fn anchors(page: &str) -> Vec<String> {
    let prose = split(page).0.to_lowercase();
    let titles = prose.lines().filter_map(|it| Some(it.strip_prefix('#')?.split_once(' ')?.1));
    let is_dropped = |it: char| !it.is_alphanumeric() && !"-_".contains(it);
    titles.map(|it| it.replace(' ', "-").replace(is_dropped, "")).collect()
}

#[test]
fn each_block_is_listed_with_the_test_that_runs_it() {
    for page in docs() {
        let row = CHECKED.iter().find(|it| page == format!("docs/{}.md", it.0));
        let (_, listed, tests) = row.copied().unwrap_or_default();
        // Calls of `./dev` have a test of their own, on any page.
        let blocks = split(&page).1.into_iter().filter(|it| !it.1.starts_with("./dev "));
        assert_eq!(blocks.map(|it| it.0).collect::<Vec<_>>().join(" "), listed, "{page}");
        for test in tests.split_whitespace() {
            assert!(read(&format!("tests/{test}")).contains("examples("), "{test}");
        }
    }
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let prose = split(&page).0;
        let links = prose.split("](").skip(1).map(|it| it.split_once(')').unwrap().0);
        for link in links.filter(|it| !it.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let here = root().join(&page);
            let target = if file.is_empty() { here } else { here.with_file_name(file) };
            assert!(target.exists(), "{page}: {link}");
            let has_heading = || anchors(target.to_str().unwrap()).iter().any(|it| it == anchor);
            assert!(anchor.is_empty() || has_heading(), "{page}: {link}");
        }
    }
}

#[test]
fn each_call_of_dev_names_one_of_its_commands() {
    let script = read("dev");
    for page in pages() {
        for call in read(&page).split("./dev ").skip(1) {
            let command = call.split(|it: char| !it.is_alphabetic()).next().unwrap();
            assert!(script.contains(&format!("\ncommand_{command}()")), "{page}: ./dev {command}");
        }
    }
}

#[test]
fn the_client_in_json_is_the_one_that_the_text_form_describes() {
    let [client] = examples("docs/documents.md", "json")[..] else { panic!("one is checked") };
    let file = format!(
        r#"{{"queues": [{{"name": "jobs"}}], "hoplab": {{"format": 1, "clients": [{client}]}}}}"#
    );
    let text = "queue jobs\nconsumer worker jobs prefetch=1 work=250ms";
    assert_eq!(read_document(&file).unwrap(), read_document(text).unwrap());
}

#[test]
fn the_lists_of_lessons_name_them_all_in_order() {
    for (page, lead) in
        [("docs/embedding.md", "`lesson` | Opens"), ("docs/text-form.md", "names are")]
    {
        let list = read(page).split_once(lead).unwrap().1.split(['|', '.']).next().unwrap();
        let names: Vec<_> = list.split('`').skip(1).step_by(2).collect();
        assert_eq!(names, LESSONS.map(|it| it.0), "{page}");
    }
}
