//! Knows files in other languages that describe a topology, so that each is refused by name.

/// The command line reads these, so only the page says this.
pub const KUBERNETES: &str = "this is a file for Kubernetes, which only the command line reads. \
    Convert it, and open the result: hoplab convert FILE --to text > topology.hoplab";
const TERRAFORM: &str = "this is Terraform, which Hoplab does not read. Apply it, and read the \
    broker: hoplab pull URL > topology.json";
const ASYNC_API: &str = "this is AsyncAPI, which Hoplab does not read. Start the applications, \
    and read the broker: hoplab pull URL > topology.json";
const SHELL: &str = "this is a shell script, which Hoplab does not read. Run it, and read the \
    broker: hoplab pull URL > topology.json";

/// How a line starts in each language.
const SIGNS: [(&str, &[&str]); 4] = [
    (SHELL, &["#!", "rabbitmqadmin ", "rabbitmqctl ", "curl ", "kubectl "]),
    (TERRAFORM, &["resource \"", "provider \"", "module \"", "terraform {", "terraform_version\""]),
    (ASYNC_API, &["asyncapi:", "asyncapi\""]),
    (KUBERNETES, &["apiVersion:", "apiVersion\""]),
];

/// What to say of text that is no document, if it is in one of these languages.
pub fn refusal(source: &str) -> Option<&'static str> {
    // The first sign decides, since a script may hold YAML, and YAML a script.
    source.lines().find_map(|line| {
        let line = line.trim_start_matches(['\u{feff}', ' ', '\t', '-', '{', '"']);
        Some(SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| line.starts_with(sign)))?.0)
    })
}
