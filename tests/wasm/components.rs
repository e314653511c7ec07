use crate::mounted::Mounted;
use wasm_bindgen_test::wasm_bindgen_test;

const ORDERS: &str = "exchange orders topic
queue audit
queue billing
bind orders -> audit order.#
bind orders -> billing order.*.success";

const PUBLISH: &str = "[type=submit]";
const EXTRAS: &str = ".publish [data-popup]";
const LOG_TAB: &str = "[role=tab]:nth-child(3)";

fn header(row: usize, part: &str) -> String {
    format!("[aria-label='Headers {row} {part}']")
}

#[wasm_bindgen_test]
async fn the_publish_bar_forecasts_each_key() {
    let page = Mounted::new(ORDERS).await;
    assert_eq!(page.value("#to"), "orders");
    for (key, forecast) in [
        ("order.pay.success", "reaches 2 of 2 queues"),
        ("order", "reaches 1 of 2 queues"),
        ("refund", "reaches no queue"),
    ] {
        page.fill("#routing-key", key).await;
        assert_eq!(page.text("#forecast"), forecast);
    }
}

#[wasm_bindgen_test]
async fn a_published_key_is_logged_as_text() {
    let page = Mounted::new(ORDERS).await;
    page.fill("#routing-key", "<b>order</b>").await;
    page.click(PUBLISH).await;
    page.click(LOG_TAB).await;
    assert_eq!(
        page.text(".log li:last-child p"),
        "Published to orders with the key “<b>order</b>”."
    );
}

#[wasm_bindgen_test]
async fn a_header_takes_the_type_of_what_is_typed() {
    let page = Mounted::new(ORDERS).await;
    page.click(EXTRAS).await;
    let typed = [
        ("7", "integer"),
        ("1.5", "decimal"),
        ("true", "boolean"),
        ("[1]", "list"),
        ("a", "string"),
    ];
    for (cell, kind) in typed {
        page.fill(&header(1, "value"), cell).await;
        assert_eq!(page.value(&header(1, "type")), kind);
    }
}

#[wasm_bindgen_test]
async fn a_number_made_a_string_stays_one() {
    let page = Mounted::new(ORDERS).await;
    page.click(EXTRAS).await;
    page.fill(&header(1, "value"), "7").await;
    page.fill(&header(1, "type"), "string").await;
    page.fill(&header(1, "value"), "78").await;
    assert_eq!(page.value(&header(1, "type")), "string");
}

#[wasm_bindgen_test]
async fn rows_are_added_checked_and_removed() {
    let page = Mounted::new(ORDERS).await;
    page.click(EXTRAS).await;
    for (row, cell) in [(1, "first"), (2, "second")] {
        page.fill(&header(row, "name"), "a").await;
        page.fill(&header(row, "value"), cell).await;
    }
    assert!(page.text(".table .warning").contains("“a” is there twice"));
    page.click("[aria-label='Remove the row']").await;
    assert_eq!(page.value(&header(1, "value")), "second");
    assert!(!page.has(".table .warning") && !page.has(&header(3, "name")));
}

#[wasm_bindgen_test]
async fn a_refused_property_holds_the_message_back() {
    let page = Mounted::new(ORDERS).await;
    page.click(EXTRAS).await;
    page.fill("#field-draft-priority", "300").await;
    page.click(PUBLISH).await;
    assert_eq!(page.text("#about-draft-priority .bad"), "Type a whole number from 0 to 255.");
    page.click(LOG_TAB).await;
    assert!(!page.has(".log li"));
    page.fill("#field-draft-priority", "3").await;
    page.click(PUBLISH).await;
    page.click(LOG_TAB).await;
    assert!(page.has(".log li"));
}

#[wasm_bindgen_test]
async fn the_inspector_keeps_a_refused_name_beside_its_cause() {
    let page = Mounted::new("queue audit").await;
    page.press_on_canvas("ArrowRight").await;
    page.fill("#field-name", "amq.audit").await;
    assert!(page.text("#about-name .bad").contains("amq."));
    assert_eq!(page.value("#field-name[aria-invalid=true]"), "amq.audit");
    assert_eq!(page.lab.counts(), r#"{"audit":0}"#);
    page.fill("#field-name", "ledger").await;
    assert!(!page.has("#about-name .bad"));
    assert_eq!(page.lab.counts(), r#"{"ledger":0}"#);
}
