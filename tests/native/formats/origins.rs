//! What a file means depends on where it came from, and that is kept with the document.

use hoplab::broker::queue::QueueType;
use hoplab::document::Document;
use hoplab::formats::{definitions, import, read_document, text};
use hoplab::topology::BrokerVersion;
use serde_json::{Value as Json, json};

const BROKER: &str = include_str!("../../formats/definitions/whole-broker.json");
const BY_HAND: &str = include_str!("../../formats/definitions/hand-written.json");

fn read(file: Json) -> Document {
    read_document(&file.to_string()).unwrap()
}

#[test]
fn an_origin_and_a_missing_key_survive_both_forms() {
    let export = read_document(BROKER).unwrap();
    assert_eq!(export.vhost("depot").unwrap().origin.omitted.len(), 1);
    assert_eq!(export.vhost("depot").unwrap().clients.len(), 2, "a shovel and an upstream");
    assert!(export.vhost("depot").unwrap().policies.last().unwrap().is_operator);
    let by_hand = read_document(BY_HAND).unwrap();
    assert!(by_hand.vhosts[0].bindings[0].lacks_key);
    for document in [export, by_hand] {
        assert_eq!(read_document(&definitions::write(&document).to_string()).unwrap(), document);
        assert_eq!(read_document(&text::write(&document)).unwrap(), document);
    }
}

#[test]
fn only_an_export_says_what_a_broker_has() {
    let queues = json!([
        {"name": "typed", "type": "rabbit_stream_queue"}, {"name": "own", "exclusive": true}, {"name": "plain"}
    ]);
    let seen = |mut file: Json| -> Vec<(&str, bool)> {
        file["queues"] = queues.clone();
        let document = read(file);
        document.vhosts[0]
            .queues
            .iter()
            .map(|it| (QueueType::of(it).name(), it.exclusive))
            .collect()
    };
    let outside = json!([{"name": "v", "default_queue_type": "quorum"}]);
    let inside = json!([{"name": "v", "metadata": {"default_queue_type": "quorum"}}]);
    assert_eq!(
        seen(json!({"rabbit_version": "3.13.7", "vhosts": outside})),
        [("stream", false), ("classic", true), ("quorum", false)]
    );
    assert_eq!(seen(json!({"vhosts": outside})), [("classic", false); 3]);
    assert_eq!(
        seen(json!({"vhosts": inside})),
        [("quorum", false), ("classic", false), ("quorum", false)]
    );
    assert_eq!(seen(json!({"hoplab": {}}))[1], ("classic", true));
}

#[test]
fn the_export_of_one_vhost_keeps_its_name() {
    let file = json!({"rabbit_version": "4.2.5", "original_vhost_name": "shop", "queues": [{"name": "q"}]});
    let opened = import(&file.to_string()).unwrap();
    assert_eq!((&*opened.document.vhosts[0].name, opened.notes), ("shop", Vec::new()));
    assert_eq!(opened.document.vhosts[0].origin.exported_by, Some(BrokerVersion::new(4, 2, 5)));
}
