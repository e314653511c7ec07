use super::{input, print};
use hoplab::broker::Envelope;
use hoplab::document::Provisioned;
use hoplab::editor::scene::binding_text;
use hoplab::explain::{Break, Question, Verdict, nearest_name};
use hoplab::formats::{keys, reports};
use hoplab::routing::Address;
use hoplab::topology::{Message, Table, Value, plural};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

/// How many matches, and as many misses, are printed for each exchange without `--all`.
const LISTED: usize = 20;

#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  hoplab route definitions.json --exchange orders --key order.pay.failed
  hoplab route definitions.json --exchange orders --key order.paid --why-not billing
  hoplab route definitions.json --exchange logs --header level=error --header retries=3
  hoplab route definitions.json --exchange orders --keys keys.txt --json"#)]
pub struct Options {
    /// The document, or - for standard input
    file: PathBuf,
    /// Where the message is published; "" is the default exchange
    #[arg(long, allow_hyphen_values = true)]
    exchange: String,
    /// The routing key [default: empty]
    #[arg(long, allow_hyphen_values = true, conflicts_with = "keys")]
    key: Option<String>,
    /// A file of routing keys, one a line, to route all at once
    #[arg(long, value_name = "KEYFILE")]
    keys: Option<PathBuf>,
    /// The value is JSON where it parses as JSON, otherwise a string
    #[arg(long, value_name = "NAME=VALUE", value_parser = header)]
    header: Vec<(String, Value)>,
    /// Say where the nearest path to this queue breaks
    #[arg(long, value_name = "QUEUE", conflicts_with_all = ["keys", "json"])]
    why_not: Option<String>,
    /// List every binding, not only the nearest
    #[arg(long)]
    all: bool,
    /// The virtual host [default: the one that has the exchange, else /]
    #[arg(long)]
    vhost: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn header(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.into(), Value::from_typed(value)))
}

pub fn run(options: &Options) -> Result<ExitCode, String> {
    if options.file == Path::new("-") && options.keys.as_ref() == Some(&options.file) {
        return Err("the document and the keys cannot both come from standard input".into());
    }
    let document = input::document(&options.file)?;
    let built =
        document.vhost_with_exchange(options.vhost.as_deref(), &options.exchange)?.provision();
    let headers = Table::from_fields(options.header.clone());
    let message = Message {
        headers,
        ..Message::new(&options.exchange, options.key.as_deref().unwrap_or_default())
    };
    built.check_publish(&message)?;
    let envelope = Envelope::new(0, Rc::new(message));
    match (&options.keys, &options.why_not) {
        (Some(file), _) => many_keys(&built, &envelope, file, options.json)?,
        (_, Some(queue)) => why_not(built.ask(&envelope), queue)?,
        _ if options.json => {
            print(reports::explanation(&built.ask(&envelope).explain(usize::MAX)))?
        }
        _ => explain(built.ask(&envelope), if options.all { usize::MAX } else { LISTED })?,
    }
    Ok(ExitCode::SUCCESS)
}

fn explain(question: Question, limit: usize) -> Result<(), String> {
    let explanation = question.explain(limit);
    print(explanation.headline())?;
    explanation.fate(false).map_or(Ok(()), print)?;
    for (at, stop) in explanation.stops.iter().enumerate() {
        print(format!("\n{}", stop.heading()))?;
        // Each offer is tried by routing it, which is too slow for every stop of a long chain.
        stop.verdicts.iter().try_for_each(|it| print_verdict(question, it, at < LISTED))?;
        if stop.total > stop.verdicts.len() {
            print(format!("  …and {} more, which --all lists.", stop.total - stop.verdicts.len()))?;
        }
        if let Some((name, outcome)) = &stop.alternate {
            print(format!(
                "  {} alternate exchange -> {name}\n      {}",
                outcome.mark(),
                outcome.reason()
            ))?;
        }
    }
    Ok(())
}

fn print_verdict(question: Question, verdict: &Verdict, with_offers: bool) -> Result<(), String> {
    let binding = &verdict.binding;
    let terms = question
        .router
        .exchange(&binding.source)
        .map_or(binding.key.to_string(), |it| binding_text(binding, &it.kind));
    print(format!(
        "  {} {terms} -> {}\n      {}",
        verdict.mark(),
        binding.destination.name(),
        verdict.sentence()
    ))?;
    let offers = if with_offers { question.offers(verdict) } else { Vec::new() };
    offers.iter().try_for_each(|it| print(format!("      {}", it.label())))
}

fn why_not(question: Question, queue: &str) -> Result<(), String> {
    let queues = question.router.queues();
    let queue = queues.get(queue).ok_or_else(|| match nearest_name(queue, &mut queues.iter()) {
        Some(meant) => format!("there is no queue “{queue}”. Is “{meant}” meant?"),
        None => format!("there is no queue “{queue}”"),
    })?;
    let answer = question.why_not(queue);
    print(answer.sentence(question.exchange))?;
    if let Break::Binding(verdict) = &answer.at {
        print_verdict(question, verdict, true)
    } else {
        Ok(())
    }
}

fn many_keys(
    built: &Provisioned,
    envelope: &Envelope,
    file: &Path,
    as_json: bool,
) -> Result<(), String> {
    let text = input::read(file)?;
    let keys = keys::read(&text).map_err(|error| format!("{}: {error}", input::name(file)))?;
    keys::doubt(&keys).inspect(|doubt| eprintln!("hoplab: {}: {doubt}", input::name(file)));
    let (router, headers) = (built.broker.router(), &envelope.headers);
    let tally = router.tally(&envelope.exchange, &keys, headers);
    if as_json {
        return print(reports::tally(&tally));
    }
    let mut rows: Vec<_> = keys
        .iter()
        .map(|&key| {
            (key, router.route(&envelope.exchange, Address { keys: &[key.into()], headers }))
        })
        .collect();
    rows.sort_by_key(|(_, route)| !(route.queues.is_empty() && route.is_certain()));
    let width = keys.iter().map(|key| key.chars().count()).max().unwrap_or(0).min(60);
    for (key, mut route) in rows {
        route.queues.sort();
        let reach = match (route.queues.join(", "), route.is_certain()) {
            (queues, true) if queues.is_empty() => "(unrouted)".into(),
            (queues, true) => queues,
            (queues, false) => format!("{queues} (unknown past a plugin's exchange)"),
        };
        print(format!("{key:width$}  {}", reach.trim_start()))?;
    }
    print(format!(
        "\n{}, {}, {} unrouted",
        plural(tally.keys, "key"),
        plural(tally.deliveries, "delivery"),
        tally.unrouted
    ))
}
