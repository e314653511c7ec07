//! `hoplab convert`, as a process. `./dev oracle` runs the programs, and the browser tests draw the
//! pictures.

use crate::cli::call;
use crate::support::{for_seeds, pick, topology};
use hoplab::document::Document;
use hoplab::export::Format;
use hoplab::formats::{code, definitions};
use serde_json::{Value, json};
use std::rc::Rc;

/// A name, then how Java, SVG and Mermaid write it.
const AWKWARD: [[&str; 4]; 8] = [
    [r#"say "hi""#, r#""say \"hi\"""#, r#"say "hi""#, "say #34;hi#34;"],
    ["<b>&amp;", r#""<b>&amp;""#, "&lt;b&gt;&amp;amp;", "#60;b#62;#38;amp#59;"],
    ["two\r\nlines", r#""two\015\012lines""#, "two␍␊lines", "two#9229;#9226;lines"],
    ["订单🐇", r#""\u8ba2\u5355\ud83d\udc07""#, "订单🐇", "订单#128007;"],
    [r"\u0022\", r#""\\u0022\\""#, r"\u0022\", "#92;u0022#92;"],
    [r"\订", r#""\\\u8ba2""#, r"\订", "#92;订"],
    ["direction TB", r#""direction TB""#, "direction TB", "direction#32;TB"],
    ["@@ */", r#""@@ */""#, "@@ */", "#64;#64; #42;#47;"],
];
const TWO_VHOSTS: &str =
    r#"{"queues": [{"name": "carts", "vhost": "shop"}, {"name": "plain", "vhost": "/"}]}"#;

fn attempt(options: &str, input: &str) -> (i32, String, String) {
    call(&format!("convert - {options}").split_whitespace().collect::<Vec<_>>(), input)
}

fn convert(form: &str, input: &str) -> String {
    let (status, output, errors) = attempt(&format!("--to {form}"), input);
    assert_eq!(status, 0, "{errors}");
    output
}

fn as_json(input: &str) -> Value {
    serde_json::from_str(&convert("definitions", input)).unwrap()
}

fn all_named(name: &str) -> String {
    let binding = json!({"source": name, "destination": name, "routing_key": name});
    json!({"exchanges": [{"name": name, "type": "direct"}], "queues": [{"name": name}], "bindings": [binding]})
        .to_string()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
}

#[test]
fn awkward_names_stay_text_in_every_form() {
    for [name, java, svg, mermaid] in AWKWARD {
        let (input, python) = (all_named(name), json!(name));
        let exported = as_json(&input);
        for place in ["/exchanges/0/name", "/queues/0/name", "/bindings/0/routing_key"] {
            assert_eq!(exported.pointer(place).unwrap(), name);
        }
        assert_eq!(as_json(&convert("text", &input)), exported);
        assert_has(&convert("svg", &input), &[&format!("<title>{svg}</title>")]);
        assert_eq!(
            convert("mermaid", &input),
            format!(
                "flowchart LR\n    n0{{{{\"{mermaid}<br>direct\"}}}}\n    n1[\"{mermaid}\"]\n    n0 -->|\"{mermaid}\"| n1\n"
            )
        );
        assert_has(
            &convert("java", &input),
            &[&format!("queueDeclare({java}, "), &format!("queueBind({java}, {java}, {java}, ")],
        );
        let declared = json!(name.replace("\r\n", ""));
        assert_has(
            &convert("python", &input),
            &[
                &format!("queue_declare({declared}, "),
                &format!("queue_bind({declared}, {declared}, routing_key={python})"),
            ],
        );
    }
}

/// Reads a string as javac does: `\u` escapes first, wherever they are, and then the literal.
fn java_string(source: &str) -> String {
    let (mut units, mut rest) = (Vec::new(), source);
    while !rest.starts_with('"') {
        let number = |digits: &str, radix| u16::from_str_radix(digits, radix).unwrap();
        let (unit, length) = match rest.as_bytes() {
            [b'\\', b'u', ..] => (number(&rest[2..6], 16), 6),
            [b'\\', it @ (b'\\' | b'"'), ..] => (u16::from(*it), 2),
            [b'\\', ..] => (number(&rest[1..4], 8), 4),
            [it @ b' '..=b'~', ..] => (u16::from(*it), 1),
            _ => panic!("not printable ASCII: {rest}"),
        };
        assert!(length != 6 || unit >= 0x80, "javac would take this for syntax: {rest}");
        units.push(unit);
        rest = &rest[length..];
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn any_text_comes_back_out_of_its_java_literal() {
    for_seeds(200, |rng| {
        let letters = ["\\", "u", "000a", "\"", "\n", "\0", "7", "\x7f", "é", "🐇", "@@"];
        let key: String = (0..rng.usize(..9)).map(|_| pick(rng, &letters)).collect();
        let vhost = crate::support::vhost(&format!("publish amq.direct {}", json!(key)));
        let program = code::java(&vhost);
        assert_eq!(
            java_string(program.split_once("Publish(copy(\"amq.direct\"), \"").unwrap().1),
            key
        );
    });
}

#[test]
fn java_stays_within_its_limits_on_methods_and_strings() {
    let queues: Vec<_> = (0..150).map(|it| json!({"name": format!("q{it}")})).collect();
    let message = json!({"exchange": "", "routing_key": "q0", "body": "订".repeat(45_000)});
    let input = json!({"queues": queues, "hoplab": {"messages": [message]}});
    let program = convert("java", &input.to_string());
    assert_has(&program, &["static void declare2(", " declare2(channel);"]);
    let parts = program.split_once("utf8(\"").unwrap().1.split(".concat(\"");
    assert_eq!(parts.map(|it| java_string(it).len()).collect::<Vec<_>>(), [60_000, 60_000, 15_000]);
}

#[test]
fn programs_keep_typed_headers_and_properties() {
    let message = json!({"exchange": "amq.match", "routing_key": "", "headers": {"a": 1, "b": 1.0, "c": [null, true]},
        "properties": {"reply-to": "r", "correlation-id": 7, "timestamp": "5"}});
    let input = json!({"queues": [], "hoplab": {"messages": [message]}}).to_string();
    let java = [
        r#"table("a", 1L, "b", 1.0, "c", Arrays.asList(new Object[] {null, true}))"#,
        r#".timestamp(new Date(5L * 1000)).correlationId("7").replyTo("r")"#,
    ];
    assert_has(&convert("java", &input), &java);
    let python = r#"headers={"a": 1, "b": 1.0, "c": [None, True]}, timestamp=5, correlation_id="7", reply_to="r""#;
    assert_has(&convert("python", &input), &[python]);
}

#[test]
fn programs_leave_out_what_a_broker_would_refuse_and_say_so() {
    let input = "queue q\nqueue amq.gen-1\nbind amq.topic -> q a.*\nbind amq.topic -> gone k";
    for form in ["java", "python"] {
        let program = convert(form, input);
        assert_has(&program, &["Left out: 2 declarations", "\"a.*\"", "listen(channel, \"q\""]);
        assert!(!program.contains("gone") && !program.contains("amq.gen"), "{program}");
    }
}

#[test]
fn a_program_publishes_only_to_copies_and_copies_only_what_its_messages_can_reach() {
    let input = "exchange in topic\nexchange spare fanout\nexchange apart fanout\n\
        queue hit x-max-length=1\nqueue lost\nqueue named\nqueue far\n\
        bind in -> hit a.*\nbind spare -> lost\nbind apart -> far\n\
        policy p ^in$ alternate-exchange=spare\npublish in a.b\npublish \"\" named";
    let program = convert("python", input);
    let copied = program.split_once("def declare_copy(channel):\n").unwrap().1;
    let copied: Vec<_> = copied.split_once("\n\n").unwrap().0.lines().map(str::trim).collect();
    assert_eq!(
        copied,
        [
            r#"copy_exchange(channel, "in", "topic", alternate="spare")"#,
            r#"copy_exchange(channel, "", "direct", alternate="")"#,
            r#"copy_exchange(channel, "spare", "fanout", alternate="spare")"#,
            r#"listen(channel, "hit")"#,
            r#"listen(channel, "named")"#,
            r#"listen(channel, "lost")"#,
            r#"channel.queue_bind(copy("hit"), copy("in"), routing_key="a.*")"#,
            r#"channel.queue_bind(copy("named"), copy(""), routing_key="named")"#,
            r#"channel.queue_bind(copy("lost"), copy("spare"), routing_key="")"#,
        ]
    );
    for (form, calls) in [
        ("python", ["basic_publish(", "basic_consume("]),
        ("java", ["basicPublish(", "basicConsume("]),
    ] {
        let program = convert(form, input);
        let uses = calls.iter().flat_map(|call| program.split(call).skip(1));
        assert_eq!(uses.map(|rest| rest.starts_with("copy(")).collect::<Vec<_>>(), [true; 3]);
    }
}

#[test]
fn definitions_and_text_convert_into_each_other() {
    for_seeds(8, |rng| {
        let document = Document { vhosts: vec![Rc::new(topology(rng))], ..Document::default() };
        let written = definitions::write(&document);
        assert_eq!(as_json(&convert("text", &written.to_string())), json!(written));
    });
    let crib = convert("text", include_str!("../../../www/examples/crib.hoplab"));
    assert_eq!(convert("text", &convert("definitions", &crib)), crib);
}

#[test]
fn what_an_import_would_trip_over_is_a_warning() {
    for (input, warning) in [
        ("bind amq.topic -> a k\nbind amq.topic -> b k", "from “amq.topic” to “a”, and on 1 more."),
        ("queue q x-message-ttl=soon", "will fail on the queue “q”."),
        ("queue q h=[null]", "no null, as in “h”"),
        ("queue amq.gen-1\nbind amq.topic -> amq.gen-1 k", "starts with “amq.”"),
        (r#"queue "a\nb""#, r#"keeps the line break in "a\nb""#),
    ] {
        let (status, output, errors) = attempt("--to definitions", input);
        assert_eq!((status, output.starts_with('{')), (0, true), "{errors}");
        assert_has(&errors, &[warning]);
    }
    let harmless = r#"{"queues": [{"name": "amq.gen-1"}, {"name": "q"}],
        "bindings": [{"source": "amq.rabbitmq.trace", "destination": "q"}]}"#;
    let (status, _, errors) = attempt("--to definitions", harmless);
    assert!(status == 0 && !errors.contains("An import"), "{errors}");
}

#[test]
fn a_form_holds_every_vhost_or_says_which() {
    for (format, form, _) in Format::ALL {
        let holds_all = matches!(format, Format::Definitions | Format::Text);
        let found = |options: &str| {
            let (status, output, errors) = attempt(&format!("--to {form} {options}"), TWO_VHOSTS);
            (status, output.contains("plain"), output.contains("carts"), errors.contains("--vhost"))
        };
        assert_eq!(found(""), (0, true, holds_all, !holds_all), "{form}");
        assert_eq!(found("--vhost shop"), (0, false, true, false), "{form}");
    }
    assert_has(&convert("python", TWO_VHOSTS), &["localhost:5672/%2F\""]);
}

#[test]
fn what_cannot_be_converted_is_named_and_gives_status_2() {
    let no_default = TWO_VHOSTS.replace("\"/\"", "\"blog\"");
    for (options, input, cause) in [
        ("", "queue q", "--to"),
        ("--to png", "queue q", "possible values"),
        ("--to svg --vhost none", TWO_VHOSTS, "“none”"),
        ("--to java", &no_default, "name a vhost"),
        ("--to text", &TWO_VHOSTS[..30], "line 1"),
        ("--to mermaid", "queue q\nbind", "line 2"),
    ] {
        let (status, output, errors) = attempt(options, input);
        assert_eq!((status, &*output), (2, ""), "{options}");
        assert_has(&errors, &[cause]);
    }
}
