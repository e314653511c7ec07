//! `hoplab check`: the findings of a file, and whether a broker would import it.

use super::expect::Outcome;
use super::input;
use super::output::{print, print_line};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hoplab::analysis::{self, Code, Finding, Group, Severity};
use hoplab::formats::Import;
use hoplab::formats::fields::{Object, list};
use hoplab::formats::kubernetes::{Place, Places};
use hoplab::topology::{BrokerVersion, Map, Name, Set, Value, listed, plural};
use std::path::PathBuf;
use std::process::ExitCode;

/// The arguments of `check`.
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 for an error, or for a definitions file that a broker would not import.

Examples:
  hoplab check definitions.json
  hoplab check definitions.json --expect routes.rules
  hoplab check definitions.json --deny warnings --allow redundant-binding
  hoplab check definitions.json --vhost shop --json")]
pub struct Options {
    /// The document, or - for standard input
    file: PathBuf,
    /// Only this virtual host
    #[arg(long)]
    vhost: Option<String>,
    /// Also check the expectations in this file. May be repeated
    #[arg(long, value_name = "RULES")]
    expect: Vec<PathBuf>,
    /// List the notes too, and not only count them
    #[arg(long)]
    notes: bool,
    /// Exit with 1 for a warning too
    #[arg(long, value_name = "LEVEL")]
    deny: Option<Denied>,
    /// Pass over the findings with this code. May be repeated
    #[arg(long, value_name = "CODE", value_parser = code_parser(), hide_possible_values = true)]
    allow: Vec<Code>,
    /// Print JSON, with every finding
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Denied {
    Warnings,
}

fn code_parser() -> impl TypedValueParser<Value = Code> {
    let names = PossibleValuesParser::new(Code::all().map(Code::name));
    names.try_map(|name| Code::named(&name).ok_or("no finding has this code"))
}

/// The findings of each vhost, the gravest first.
type Findings = Map<Name, Vec<Finding>>;

/// Checks the file, and prints the report.
pub fn run(options: &Options) -> Result<ExitCode, String> {
    if options.expect.iter().chain([&options.file]).filter(|file| *file == "-").count() > 1 {
        return Err("only one file can come from standard input".into());
    }
    let (import, places) = input::import(&options.file)?;
    let expected = Outcome::of(&import.document, &options.expect, options.vhost.as_deref())?;
    let imports = import.imports;
    let findings = gather(import, &expected, options.vhost.as_deref())?;

    let least_failing = match options.deny {
        Some(Denied::Warnings) => Severity::Warning,
        None => Severity::Error,
    };
    let is_failure =
        |finding: &Finding| finding.severity >= least_failing && !options.allows(finding);
    let fails = imports == Some(false) || findings.values().flatten().any(is_failure);

    if options.json {
        print(json(&findings, &places, imports, &expected, options))?;
    } else {
        print_report(findings, &places, imports, &expected, options)?;
    }
    Ok(ExitCode::from(u8::from(fails)))
}

impl Options {
    fn allows(&self, finding: &Finding) -> bool {
        self.allow.contains(&finding.code)
    }
}

/// What the import noticed and what the analysis finds, in every vhost or in the one named.
fn gather(import: Import, expected: &Outcome, only: Option<&str>) -> Result<Findings, String> {
    let document = &import.document;
    let vhosts = match only {
        Some(name) => std::slice::from_ref(document.vhost(name)?),
        None => &document.vhosts,
    };
    let mut findings = Findings::default();
    for vhost in vhosts {
        findings.insert(vhost.name.clone(), analysis::check(vhost));
    }
    for (vhost, finding) in import.findings {
        // A file is imported whole, so what stops that matters to each of its vhosts.
        let stops_all = matches!(finding.code, Code::ImportFails | Code::BootFails);
        if only.is_none_or(|name| *name == *vhost) || stops_all {
            findings.entry(vhost).or_default().push(finding);
        }
    }
    for (vhost, finding) in expected.findings.iter().cloned() {
        findings.entry(vhost).or_default().push(finding);
    }
    for of_vhost in findings.values_mut() {
        *of_vhost = analysis::gravest_first(std::mem::take(of_vhost));
    }
    Ok(findings)
}

fn json(
    findings: &Findings,
    places: &Places,
    imports: Option<bool>,
    expected: &Outcome,
    options: &Options,
) -> Value {
    let mut entries = Vec::new();
    for (vhost, of_vhost) in findings {
        for finding in of_vhost {
            let example = finding.example.as_ref().map(|it| Object::default().message(it));
            let place = places.of(vhost, finding).first();
            let entry = Object::default()
                .with("code", finding.code.name())
                .with("severity", finding.severity.name())
                .with("vhost", &**vhost)
                .with("subject", &*finding.subject.to_string())
                .with("message", &*finding.message)
                .with_some("file", place.map(|it| &*it.file))
                .with_some("line", place.map(|it| it.line as i64))
                .with_some("example", example)
                .with_any("allowed", options.allows(finding));
            entries.push(expected.with_place(entry, finding));
        }
    }
    Object::default()
        .with("findings", list(entries))
        .with_some("imports", imports)
        .with_some("expectations", expected.totals())
        .into()
}

fn print_report(
    mut findings: Findings,
    places: &Places,
    imports: Option<bool>,
    expected: &Outcome,
    options: &Options,
) -> Result<(), String> {
    let allowed = findings.values().flatten().filter(|it| options.allows(it)).count();
    for of_vhost in findings.values_mut() {
        of_vhost.retain(|finding| !options.allows(finding));
    }
    let count = |severity| findings.values().flatten().filter(|it| it.severity == severity).count();
    let hides_notes = !options.notes && count(Severity::Note) > 0;
    let totals = Severity::GRAVEST_FIRST.map(|severity| plural(count(severity), severity.name()));

    let names_vhosts = findings.len() > 1;
    for (vhost, of_vhost) in findings {
        for group in analysis::group(of_vhost) {
            if options.notes || group.lead().severity > Severity::Note {
                let lines = group.findings().iter().flat_map(|it| places.of(&vhost, it));
                print_group(&group, names_vhosts.then_some(&vhost), lines.collect())?;
            }
        }
    }

    let version = BrokerVersion::MODELLED;
    let is_folder = options.file != *"-" && options.file.is_dir();
    let what = if is_folder { "the definitions in this folder" } else { "this file" };
    match imports {
        Some(true) => print(format!("RabbitMQ {version} imports {what}."))?,
        Some(false) if options.vhost.is_some() => print(format!(
            "RabbitMQ {version} does not import {what}. The cause may be in another vhost."
        ))?,
        Some(false) => print(format!("RabbitMQ {version} does not import {what}."))?,
        None => {}
    }
    expected.print_totals()?;
    if allowed > 0 {
        print(format!("--allow passes over {}.", plural(allowed, "finding")))?;
    }
    if hides_notes {
        print("--notes lists the notes.")?;
    }
    print(totals.join(", "))
}

fn print_group(group: &Group, vhost: Option<&Name>, lines: Set<&Place>) -> Result<(), String> {
    let lead = group.lead();
    let place = vhost.map(|name| format!(" (vhost {name})")).unwrap_or_default();
    print_line(format!("{}[{}] {}{place}", lead.severity.name(), lead.code.name(), lead.subject))?;
    if !lines.is_empty() {
        let lines: Vec<_> = lines.iter().map(|it| it.to_string()).collect();
        print_line(format!("  at {}", listed(&lines)))?;
    }
    print_line(format!("  {}", lead.message))?;
    if let Some(others) = group.others() {
        print_line(format!("  {others}"))?;
    }
    print("")
}
