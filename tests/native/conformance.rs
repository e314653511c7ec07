use crate::support::corpus;

#[test]
fn every_case_gives_what_rabbitmq_gave() {
    corpus::check_all();
}

#[test]
fn no_file_of_the_corpus_is_left_out() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/cases");
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let is_run = corpus::AREAS.iter().any(|(area, _)| path.file_stem().unwrap() == *area);
        assert!(is_run, "add {} to AREAS in corpus.rs", path.display());
    }
}

#[test]
fn a_difference_is_reported_with_its_step() {
    let case = r#"{"name": "wrong", "steps": [{"op": "publish", "mandatory": true}],
        "expect": {"steps": [{}], "queues": {}}}"#;
    let report = corpus::check(&case.replace('\n', "")).unwrap_err();
    assert!(report.contains("steps[0]") && report.contains("returned"), "{report}");
}
