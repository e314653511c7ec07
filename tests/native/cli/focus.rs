//! `convert --focus`.

use super::hoplab;

const SOURCE: &str = "exchange orders topic\nqueue orders\nqueue billing\nqueue ledger\nqueue stats
bind orders -> orders #\nbind orders -> billing paid\nbind orders -> ledger paid
vhost annex\nqueue letters\nqueue parcels";

#[test]
fn every_format_holds_the_nodes_in_focus_and_no_others() {
    for format in ["definitions", "text", "svg", "mermaid", "java", "python"] {
        let call = format!("convert - --to {format} --focus billing --focus stats");
        let (status, output, errors) = hoplab(&call, SOURCE);
        assert_eq!((status, &*errors), (0, ""), "{format}");
        for (name, is_kept) in
            [("billing", true), ("stats", true), ("ledger", false), ("annex", false)]
        {
            assert_eq!(output.contains(name), is_kept, "{name} in {format}");
        }
    }
}

#[test]
fn the_vhost_is_the_one_that_has_the_node() {
    let (_, output, _) = hoplab("convert - --to text --focus letters", SOURCE);
    assert_eq!(
        output.split_whitespace().collect::<Vec<_>>(),
        ["vhost", "annex", "queue", "letters"]
    );
}

#[test]
fn a_shared_name_is_the_queues_and_says_how_to_name_the_exchange() {
    let (status, output, errors) = hoplab("convert - --to text --focus orders", SOURCE);
    assert!(status == 0 && !output.contains("billing"), "{output}");
    assert!(errors.contains("For the exchange, write --focus exchange:orders."), "{errors}");
    let (_, output, errors) = hoplab("convert - --to text --focus exchange:orders", SOURCE);
    assert!(output.contains("billing") && errors.is_empty(), "{errors}");
}

#[test]
fn an_unknown_name_is_refused_with_its_place() {
    for (options, cause) in [
        ("--focus nothing", "no vhost has an exchange, queue or client “nothing”"),
        ("--focus stats --focus biling", "“biling” to focus on. Is “billing” meant?"),
        (
            "--vhost annex --focus stats",
            "the vhost “annex” has no exchange, queue or client “stats”",
        ),
    ] {
        let (status, output, errors) = hoplab(&format!("convert - --to svg {options}"), SOURCE);
        assert_eq!((status, &*output), (2, ""));
        assert!(errors.contains(cause), "{errors}");
    }
}
