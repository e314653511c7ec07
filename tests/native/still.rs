//! The element with its diagram already drawn. `tests/browser/still.spec.js` looks at it in a page.

use crate::cli::hoplab;
use hoplab::editor::lesson::LESSONS;
use hoplab::formats::read_document;
use hoplab::still::Still;

const SHOP: &str = "exchange orders topic
queue billing x-password=hunter2
queue payroll
bind orders -> billing order.*.*
bind orders -> payroll salary.#
publish orders order.eu.paid
vhost internal
queue secrets";

fn render(source: &str, options: &str) -> String {
    Still::render(source, options).unwrap().html
}

fn refusal(source: &str, options: &str) -> String {
    Still::render(source, options).unwrap_err().to_string()
}

/// As a browser reads it.
fn source_of(html: &str) -> String {
    let value = html.split_once("data-source=\"").unwrap().1.split('"').next().unwrap();
    let mut parts = value.split("&#");
    let mut source = parts.next().unwrap().to_string();
    for (number, rest) in parts.map(|part| part.split_once(';').unwrap()) {
        source.extend(char::from_u32(number.parse().unwrap()));
        source += rest;
    }
    source
}

#[test]
fn it_holds_one_vhost_no_credential_and_nothing_outside_its_focus() {
    let (status, whole, warnings) = hoplab("convert - --to html", SHOP);
    assert_eq!(status, 0, "{warnings}");
    assert!(warnings.contains("Queue “billing”: x-password"), "{warnings}");
    let focused = hoplab("convert - --to html --focus billing", SHOP).1;
    for html in [&whole, &focused, &render(SHOP, "{}")] {
        assert!(html.contains(">billing</text>"));
        assert!(!html.contains("hunter2") && !html.contains("secrets"));
    }
    assert!(whole.contains("payroll"));
    assert!(!focused.contains("payroll") && !focused.contains("salary"));
    assert!(focused.contains(&render(SHOP, r#"{"focus": ["billing"]}"#)));
}

#[test]
fn several_nodes_can_be_in_focus_and_a_focus_finds_its_vhost() {
    let both = render(SHOP, r#"{"focus": ["billing", "payroll"]}"#);
    assert!(both.contains(">billing</text>") && both.contains(">payroll</text>"));
    for options in [r#"{"focus": ["secrets"]}"#, r#"{"vhost": "internal"}"#] {
        let html = render(SHOP, options);
        assert!(html.contains(">secrets</text>") && !html.contains("billing"), "{options}");
    }
}

#[test]
fn awkward_text_comes_back_whole_and_means_nothing_to_markdown_or_a_template() {
    let names =
        ["**a**", "{{ b }}", "{% c %}", "</style><i>&amp;", "`$d$`", "e\u{202e}f", "g  _h_"];
    for name in names {
        let source =
            format!("// {name}\n\nexchange x topic\nqueue \"{name}\"\nbind x -> \"{name}\" *.a.*");
        let html = hoplab("convert - --to html", &source).1;
        assert_eq!(read_document(&source_of(&html)), read_document(&source), "{name}");
        assert!(
            !["\n\n", "{{", "}}", "{%", "{#", "<i>"].iter().any(|it| html.contains(it)),
            "{html}"
        );
        let after_styles = html.split_once("</style>").unwrap().1;
        assert!(!after_styles.contains(['*', '_', '`', '$', '{']), "{after_styles}");
    }
}

#[test]
fn a_lesson_keeps_its_steps() {
    for (name, ..) in LESSONS {
        let source = crate::support::manual::read(&format!("www/lessons/{name}.hoplab"));
        let kept = read_document(&source_of(&render(source, "{}"))).unwrap();
        assert_eq!(kept.steps.len(), read_document(source).unwrap().steps.len(), "{name}");
    }
}

#[test]
fn a_small_diagram_stays_light() {
    let html = render(SHOP, "{}");
    assert!(html.len() < 16_000, "{} bytes", html.len());
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    assert!(refusal("queue a\nexchange x topik", "{}").starts_with("line 2, column 12: "));
    assert!(refusal(" \n", "{}").contains("empty"));
    assert!(refusal(SHOP, r#"{"focus": ["biling"]}"#).contains("“biling”"));
    assert!(refusal(SHOP, r#"{"vhost": "absent"}"#).contains("“absent”"));
    assert!(refusal(SHOP, r#"{"theme": "sepia"}"#).contains("“sepia” is no theme"));
    for height in ["tall", "", "-5", "1px}*{color:red", "calc(1px"] {
        assert!(refusal(SHOP, &format!(r#"{{"height": "{height}"}}"#)).contains("is no length"));
    }
    for height in ["0", "1e999", "50vh", "calc(100vh - 2em)"] {
        assert!(render(SHOP, &format!(r#"{{"height": "{height}"}}"#)).contains("<svg"));
    }
    let (status, _, error) = hoplab("convert - --to svg --height 400", SHOP);
    assert_eq!((status, error.contains("only for --to html")), (2, true));
}
