use super::properties::system;
use crate::support::for_seeds;
use hoplab::document::Document;
use hoplab::formats::{definitions, read_document};
use std::rc::Rc;

#[test]
fn clients_and_policies_come_back_from_json_as_they_were() {
    for_seeds(100, |rng| {
        let mut vhost = system(rng);
        vhost.stomp_topic_exchange = rng.bool().then(|| "a".into());
        let json = serde_json::to_string(&definitions::write(&Document {
            title: String::new(),
            vhosts: vec![Rc::new(vhost.clone())],
            ..Document::default()
        }));
        let read = &read_document(&json.unwrap()).unwrap().vhosts[0];
        assert_eq!(read.clients, vhost.clients);
        assert_eq!(read.policies, vhost.policies);
        assert_eq!(read.stomp_topic_exchange, vhost.stomp_topic_exchange);
    });
}

#[test]
fn a_bad_client_is_refused_by_its_field() {
    for (clients, cause) in [
        (r#"{"kind": "robot", "name": "c"}"#, "“kind”"),
        (r#"{"kind": "consumer", "name": ""}"#, "“name”"),
        (r#"{"kind": "consumer", "name": "c", "prefetch": 65536}"#, "“prefetch”"),
        (r#"{"kind": "consumer", "name": "c", "reject_every": 0}"#, "“reject_every”"),
        (r#"{"kind": "consumer", "name": "c", "behaviour": "nap"}"#, "“behaviour”"),
        (r#"{"kind": "producer", "name": "p", "every": 0}"#, "“every”"),
        (r#"{"kind": "producer", "name": "twin"}, {"kind": "stomp", "name": "twin"}"#, "twin"),
    ] {
        let json =
            format!(r#"{{"queues": [], "hoplab": {{"format": 1, "clients": [{clients}]}}}}"#);
        let error = read_document(&json).unwrap_err().to_string();
        assert!(error.contains(cause), "{clients}: {error}");
    }
}
