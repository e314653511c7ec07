//! What a link or an embed holds, and what a download is called.

use crate::support::user::{self, User};
use crate::support::{self, for_seeds, pick};
use hoplab::document::Document;
use hoplab::editor::{Action, Editor, Effect, Msg};
use hoplab::export::{Content, Download, Excerpt, Format, Scope, Snippets, SourceFile};
use hoplab::form::{Row, Section};
use hoplab::formats::{read_document, read_message};
use hoplab::topology::{ExchangeType, Message, Table, Value};
use serde_json::json;
use std::rc::Rc;

const TWO_VHOSTS: &str = "queue public\nvhost customer\nqueue payroll x-password=hunter2";
const WITH_USERS: &str = r#"{"users": [{"name": "ann"}], "queues": [{"name": "q"}]}"#;

fn shared(source: &str) -> Excerpt {
    Excerpt::of(&read_document(source).unwrap(), 0, Scope::Shown, None)
}

fn with_argument(name: &str, value: &serde_json::Value) -> Excerpt {
    shared(&json!({"queues": [{"name": "q", "arguments": {name: value}}]}).to_string())
}

fn opened(name: &str, source: &str) -> Editor {
    let mut editor = Editor::with_document(Document::default());
    editor.open_file(name, source).unwrap();
    editor
}

fn dialog(editor: &Editor) -> Vec<Section<Msg>> {
    editor.dialog().unwrap().1
}

fn last_link(effects: Vec<Effect>) -> String {
    let mut links = effects.into_iter().filter_map(|effect| match effect {
        Effect::MakeLink { document, .. } => Some(document),
        _ => None,
    });
    links.next_back().unwrap()
}

fn saved(mut effects: Vec<Effect>) -> (String, String) {
    match effects.pop() {
        Some(Effect::Download { name, text }) => (name, text),
        other => panic!("no download: {other:?}"),
    }
}

#[test]
fn a_value_is_left_out_by_its_name() {
    let names = "x-password PASSWORD dbpassword db.pass passcode pgsql-listen-password password_hash \
        x-api-key apiKey API_KEY_2 aws_secret_access_key clientSecret Authorization x-auth \
        x-auth-token refresh_tokens credentials privateKey Cookie jwt";
    for name in names.split_whitespace() {
        for value in [json!("hunter2"), json!(["hunter2"]), json!({"user": "hunter2"})] {
            let excerpt = with_argument(name, &value);
            assert!(!excerpt.json.contains("hunter2"), "{name}");
            assert_eq!(excerpt.credentials[0].field, name);
        }
    }
}

#[test]
fn what_only_resembles_a_credential_stays() {
    let names = "x-dead-letter-routing-key routing_key key x-partition-key hash-header author \
        passenger bypass secretary token-type auth-service password-reset-queue monkey";
    for name in names.split_whitespace() {
        assert_eq!(with_argument(name, &json!("user.password.reset")).credentials, [], "{name}");
    }
    for value in [json!(null), json!(true), json!("")] {
        assert_eq!(with_argument("token", &value).credentials, []);
    }
    for text in [
        "amqp://guest@host:5672/%2F",
        "https://host:8080/users/@me",
        "https://host/a:b@c",
        "http://[::1]:80/@me",
        "see https://host:80 or ann@host",
        "auth:login",
    ] {
        assert_eq!(with_argument("note", &json!(text)).credentials, [], "{text}");
    }
    let routing = json!({
        "exchanges": [{"name": "password", "type": "topic"}],
        "queues": [{"name": "token", "arguments": {"x-dead-letter-routing-key": "token=new"}}],
        "bindings": [{"source": "password", "destination": "token", "routing_key": "token=new"}],
        "hoplab": {"messages": [{"routing_key": "token=new", "headers": {"CC": ["token=new"]}}]},
    });
    assert_eq!(shared(&routing.to_string()).credentials, []);
}

#[test]
fn a_password_is_found_inside_any_text() {
    for text in [
        "amqp://ann:hunter2@host",
        "redis://:hunter2@host",
        "订 (amqps://ann@corp:a/#?@\"hunter2@host/v), then more",
        "amqp://a:x@one,amqp://b:hunter2@two",
        "jdbc:postgresql://host/db?user=ann&password=hunter2&ssl=true",
        "Server=db;Pwd='a hunter2';",
        "Authorization: Bearer hunter2",
        r#"{"user": {"password": "hunter2"}}"#,
        r#"{"uri": "amqp:\/\/ann:hunter2@host"}"#,
        r#"{"password":"hunter2", cut off"#,
        r#"[{"name": "DB_PASSWORD", "value": "hunter2"}]"#,
    ] {
        let excerpt = with_argument("note", &json!({"deep": [text]}));
        assert!(!excerpt.json.contains("hunter2"), "{}", excerpt.json);
        assert_eq!(excerpt.credentials.len(), 1, "{text}");
    }
}

#[test]
fn no_part_of_a_document_keeps_a_password() {
    let uri = "amqp://ann:hunter2@host";
    let secret = json!({"password": "hunter2"});
    let message = json!({"routing_key": uri, "headers": secret, "properties": secret, "body": uri});
    let source = json!({
        "vhosts": [{"name": uri, "description": uri, "metadata": secret}],
        "exchanges": [{"name": "x", "type": "topic", "arguments": secret, "token": "hunter2"}],
        "queues": [{"name": uri, "arguments": {uri: 1}}],
        "bindings": [{"source": "x", "destination": uri, "routing_key": uri, "arguments": secret}],
        "policies": [{"name": "p", "pattern": uri, "definition": secret}],
        "parameters": [{"component": "operator_policy", "name": "o", "token": "hunter2",
            "value": {"pattern": uri, "definition": secret}}],
        "hoplab": {"title": uri, "messages": [message], "clients": [
            {"kind": "producer", "name": "p", "messages": [message]},
            {"kind": "stomp", "name": "s", "send": {"command": "SEND", "headers": secret, "body": uri}},
        ]},
    });
    let editor = opened("a.json", &source.to_string());
    let draft = read_message(&message.to_string()).unwrap();
    let excerpt = Excerpt::of(editor.document(), 0, Scope::Shown, Some(&draft));
    let snippets = Snippets::of(&excerpt, "").unwrap();
    assert!(!format!("{excerpt:?}{snippets:?}").contains("hunter2"), "{excerpt:?}");

    let vhost = support::vhost(&excerpt.json);
    assert_eq!(*vhost.bindings[0].destination.name(), vhost.queues[0].name);
    assert_eq!(shared(&excerpt.json).credentials, [], "a stand-in is no credential");
}

#[test]
fn any_text_can_be_searched() {
    for_seeds(300, |rng| {
        let parts = ["://", "a", ":", "@", "=", "pwd", " ", "\"", "订", "/", "1", "{", "Basic "];
        let text: String = (0..rng.usize(..14)).map(|_| pick(rng, &parts)).collect();
        let excerpt = with_argument("note", &json!(text));
        let kept = support::vhost(&excerpt.json).queues[0].arguments.text("note") == Some(&text);
        assert_eq!(kept, excerpt.credentials.is_empty(), "{text}");
    });
}

#[test]
fn messages_go_the_same_way_without_their_credentials() {
    fn with_secrets(table: &Table) -> Table {
        let rename = |name: &str| name.replace('k', "token").replace("x-h", "x-password");
        table.iter().map(|(name, value)| (rename(name), value.clone())).collect()
    }
    fn reached(document: Document, message: Message) -> Vec<Rc<str>> {
        Editor::with_document(document).publish_and_wait(message).route.queues.clone()
    }
    for_seeds(60, |rng| {
        let mut vhost = support::topology(rng);
        vhost.exchanges.update_all(&|exchange| exchange.kind = ExchangeType::Headers);
        vhost.bindings.update_all(&|binding| binding.arguments = with_secrets(&binding.arguments));
        let mut message = support::message(rng);
        message.headers = with_secrets(&message.headers);
        let document = Document { vhosts: vec![Rc::new(vhost)], ..Document::default() };
        // Through JSON too, so that only the credentials differ.
        let json = hoplab::formats::definitions::write(&document).to_string();

        let excerpt = Excerpt::of(&document, 0, Scope::Shown, Some(&message));
        assert_eq!(
            reached(read_document(&excerpt.json).unwrap(), read_message(&excerpt.message).unwrap()),
            reached(read_document(&json).unwrap(), message)
        );
    });
}

#[test]
fn every_vhost_is_shared_only_when_asked_for_each_time() {
    for action in [Action::Share, Action::Embed] {
        let mut editor = opened("a.hoplab", TWO_VHOSTS);
        assert!(!last_link(editor.send(action)).contains("customer"));

        let fields = user::fields(dialog(&editor));
        let all = fields.iter().find(|field| field.label == "Include all vhosts").unwrap();
        let link = last_link(editor.set_field(all, Value::Bool(true)));
        assert!(link.contains("payroll") && !link.contains("hunter2"));

        assert!(!last_link(editor.send(action)).contains("customer"));
    }
}

#[test]
fn a_snippet_of_all_vhosts_names_the_one_on_show() {
    let document = read_document(TWO_VHOSTS).unwrap();
    let snippets = |scope| Snippets::of(&Excerpt::of(&document, 1, scope, None), "").unwrap();
    let Snippets { html, markdown } = snippets(Scope::All);
    assert!(html.contains("<hop-lab vhost=\"customer\">") && html.ends_with(&markdown), "{html}");
    let Snippets { html, markdown } = snippets(Scope::Shown);
    assert!(markdown.starts_with("```hoplab") && !html.contains("public"), "{html}");
}

#[test]
fn the_file_that_stands_in_for_a_link_holds_no_more_than_the_link() {
    let mut editor = opened("a.hoplab", TWO_VHOSTS);
    editor.send(Action::Share);
    let buttons = user::rows(dialog(&editor)).find_map(|row| match row {
        Row::Buttons(buttons) => Some(buttons),
        _ => None,
    });
    let (_, text) = saved(editor.send(buttons.unwrap().pop().unwrap().msg));
    assert!(text.contains("public") && !text.contains("payroll"));
}

#[test]
fn a_save_that_lacks_part_of_its_file_has_another_name_and_says_so() {
    let mut editor = opened("definitions.json", WITH_USERS);
    let (name, text) = saved(editor.send(Action::Download));
    assert_eq!(name, "definitions-hoplab.json");
    assert!(editor.notice().unwrap().text.ends_with("definitions.json: 1 user."));

    let mut editor = opened(&name, &text);
    assert_eq!(
        saved(editor.send(Action::Download)).0,
        name,
        "the copy is whole, and must not go back to the old name"
    );
}

#[test]
fn a_download_takes_the_name_of_its_file_only_if_it_is_whole() {
    let with_client = r#"{"hoplab": {"clients": [{"kind": "consumer", "name": "c"}]}}"#;
    let with_comment = r#"{"hoplab": {"comments": [{"on": "end", "above": ["// why"]}]}}"#;
    let titled = r#"{"users": [{}], "hoplab": {"title": "A/b"}}"#;
    let copy = r#"{"users": [{}], "hoplab": {"title": "a"}}"#;
    let whole = r#"{"queues": [{"name": "q"}]}"#;
    for (file, source, format, expected) in [
        ("shop.json", whole, None, "shop.json"),
        ("shop.json", WITH_USERS, None, "shop-hoplab.json"),
        ("a_B.JSON", titled, None, "A/b-hoplab.json"),
        ("a-hoplab.json", copy, None, "a-hoplab-2.json"),
        ("definitions.json", whole, Some(Format::Definitions), "definitions.json"),
        ("definitions.json", WITH_USERS, Some(Format::Definitions), "definitions-export.json"),
        ("definitions.json", with_client, Some(Format::Definitions), "definitions-export.json"),
        ("shop.hoplab", "queue q", Some(Format::Text), "shop.hoplab"),
        ("shop.hoplab", "queue q // why", Some(Format::Text), "shop.hoplab"),
        ("shop.hoplab", "queue q\nstep \"Look\"", Some(Format::Text), "shop.hoplab"),
        ("definitions.json", with_comment, Some(Format::Definitions), "definitions-export.json"),
    ] {
        let editor = opened(file, source);
        let content =
            format.map_or(Content::Document, |it| Content::Export(it, &editor.vhost().name));
        let stored = SourceFile::from_json(&editor.workspace().source_file().unwrap().to_json());
        assert_eq!(stored.as_ref(), editor.workspace().source_file());
        assert_eq!(Download::of(content, editor.document(), stored.as_ref()).name, expected);
    }
}

#[test]
fn each_document_remembers_its_own_file() {
    let mut editor = opened("shop.json", WITH_USERS);
    editor.send(Action::New);
    assert_eq!(editor.workspace().source_file(), None);
    editor.send(Action::Back);
    assert_eq!(editor.workspace().source_file().unwrap().name, "shop.json");
}
