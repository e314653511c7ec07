//! `hoplab route`.

use super::output::{print, print_line};
use super::{input, many_keys, properties};
use hoplab::broker::Envelope;
use hoplab::document::{Caveat, Declared, Document, Vhost, wording};
use hoplab::exchange_types::delayed::PLUGIN_ENDS;
use hoplab::explain::{Amendment, Break, Explanation, Question, Verdict, WhyNot, nearest_name};
use hoplab::formats::fields::{Object, list};
use hoplab::formats::reports;
use hoplab::onward::{Detour, Onward, on_arrival};
use hoplab::scene::binding_text;
use hoplab::topology::{Exchange, Kind, Message, Name, NodeId, Table, Value, listed};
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
    /// An AMQP property, such as expiration, priority or correlation-id
    #[arg(long, value_name = "NAME=VALUE", value_parser = header)]
    property: Vec<(String, Value)>,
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
    pub json: bool,
}

fn header(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.into(), Value::from_typed(value)))
}

impl Options {
    /// How many matches, misses and caveats are printed.
    pub fn limit(&self) -> usize {
        if self.all { usize::MAX } else { LISTED }
    }
}

/// Which vhost an answer is about, where the file has several.
pub struct Place {
    vhost: Option<Name>,
    exchange: Name,
    /// The others that could have been meant.
    rivals: Vec<Name>,
}

impl Place {
    fn of(document: &Document, vhost: &Vhost, options: &Options) -> Place {
        let mut rivals = Vec::new();
        for other in document.vhosts.iter().filter(|other| other.name != vhost.name) {
            if options.vhost.is_none() && other.uses_exchange(&options.exchange) {
                rivals.push(other.name.clone());
            }
        }
        let name = (document.vhosts.len() > 1).then(|| vhost.name.clone());
        Place { vhost: name, exchange: options.exchange.as_str().into(), rivals }
    }

    pub fn print(&self) -> Result<(), String> {
        let Some(vhost) = &self.vhost else { return Ok(()) };
        let rivals: Vec<String> = self.rivals.iter().map(|name| format!("“{name}”")).collect();
        if rivals.is_empty() {
            return print_line(format!("This is in the vhost “{vhost}”."));
        }
        print_line(format!(
            "This is in the vhost “{vhost}”. There is an exchange {} in {} too: choose with --vhost.",
            Exchange::title(&self.exchange),
            listed(&rivals)
        ))
    }

    pub fn print_json(&self, answer: Object) -> Result<(), String> {
        let answer = answer
            .with_some("vhost", self.vhost.as_deref())
            .with_any("other_vhosts", list(self.rivals.iter().map(|name| &**name)));
        print(Value::from(answer))
    }
}

pub fn run(options: &Options) -> Result<ExitCode, String> {
    if options.file == Path::new("-") && options.keys.as_ref() == Some(&options.file) {
        return Err("the document and the keys cannot both come from standard input".into());
    }
    let document = input::document(&options.file)?;
    let vhost = document.vhost_with_exchange(options.vhost.as_deref(), &options.exchange)?;
    let place = Place::of(&document, vhost, options);
    let built = vhost.provision();
    let mut message = Message {
        headers: Table::from_fields(options.header.clone()),
        ..Message::new(&options.exchange, options.key.as_deref().unwrap_or_default())
    };
    for (name, value) in &options.property {
        properties::set(&mut message, name, value)?;
    }
    built.check_publish(&message)?;
    let envelope = Rc::new(Envelope::new(0, Rc::new(message)));
    if let Some(file) = &options.keys {
        many_keys::run(&built, &envelope, file, options, &place)?;
        return Ok(ExitCode::SUCCESS);
    }

    if options.json {
        place.print_json(reports::route(&built, &envelope))?;
        return Ok(ExitCode::SUCCESS);
    }

    let question = built.ask(&envelope);
    let explanation = question.explain(options.limit());
    let onward = Onward::of(
        &built.broker,
        built.declared().vhost,
        &envelope,
        &explanation.route,
        Onward::FOR_REPORT,
    );
    let mut caveats = built.declared().caveats(&question, &explanation.route);
    if let Some(queue) = &options.why_not {
        let refused = built.declared().refusal_of(&NodeId::new(Kind::Queue, queue));
        match &refused {
            Some(cause) => print_line(cause)?,
            None => why_not(built.declared(), question, &onward, queue)?,
        }
        caveats.retain(|caveat| Some(caveat) != refused.as_ref());
        place.print()?;
        print_caveats(&caveats, options.limit())?;
    } else {
        print_line(wording::headline(&explanation, &caveats))?;
        if let Some(fate) = wording::fate(&explanation, &caveats, false) {
            print_line(fate)?;
        }
        place.print()?;
        print_caveats(&caveats, options.limit())?;
        print_later(&onward, options.limit())?;
        print_caveats(&onward.caveats(built.declared(), &built.absent, &caveats), options.limit())?;
        print_stops(question, &explanation, &onward)?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn print_caveats(caveats: &[Caveat], limit: usize) -> Result<(), String> {
    for caveat in caveats.iter().take(limit) {
        print_line(format!("! {caveat}"))?;
    }
    print_remainder(caveats.len().saturating_sub(limit))
}

fn print_remainder(count: usize) -> Result<(), String> {
    if count == 0 {
        return Ok(());
    }
    print(format!("  …and {count} more, which --all lists."))
}

fn print_later(onward: &Onward, limit: usize) -> Result<(), String> {
    if onward.steps.is_empty() {
        return Ok(());
    }
    print("\nThen:")?;
    // A line each, where a binding takes two.
    let limit = limit.saturating_mul(2);
    for step in onward.steps.iter().take(limit) {
        print_line(format!("  {}", step.sentence()))?;
    }
    print_remainder(onward.steps.len().saturating_sub(limit))?;
    onward.endings().into_iter().chain(onward.shortfall()).try_for_each(print_line)
}

fn print_stops(
    question: Question,
    explanation: &Explanation,
    onward: &Onward,
) -> Result<(), String> {
    for (position, stop) in explanation.stops.iter().enumerate() {
        print("")?;
        print_line(stop.heading())?;
        if stop.exchange.delays() {
            print_line(format!("  {PLUGIN_ENDS}"))?;
        }
        if let Some(pick) = &stop.pick {
            print_line(format!("  {}", pick.outcome()))?;
        }
        for verdict in &stop.verdicts {
            // Each offer is tried by routing it, which is too slow for every stop of a long chain.
            let with_offers = position < LISTED && !onward.would_bypass(&verdict.binding);
            print_verdict(question, verdict, with_offers)?;
        }
        print_remainder(stop.total - stop.verdicts.len())?;
        if let Some((name, outcome)) = &stop.alternate {
            print_line(format!("  {} alternate exchange -> {name}", outcome.mark()))?;
            print_line(format!("      {}", outcome.reason()))?;
        }
    }
    Ok(())
}

fn print_verdict(question: Question, verdict: &Verdict, with_offers: bool) -> Result<(), String> {
    let binding = &verdict.binding;
    let terms = match question.router.exchange(&binding.source) {
        Some(source) => binding_text(binding, &source.routing_type()),
        None => binding.key.to_string(),
    };
    print_line(format!("  {} {terms} -> {}", verdict.mark(), binding.destination.name()))?;
    print_line(format!("      {}", verdict.sentence()))?;
    if with_offers {
        for offer in question.offers(verdict) {
            print_line(format!("      {}", offer.label()))?;
        }
    }
    Ok(())
}

fn why_not(
    declared: Declared,
    question: Question,
    onward: &Onward,
    queue: &str,
) -> Result<(), String> {
    let queues = question.router.queues();
    let Some(queue) = queues.get(queue) else {
        return Err(match nearest_name(queue, &mut queues.iter()) {
            Some(meant) => format!("there is no queue “{queue}”. Is “{meant}” meant?"),
            None => format!("there is no queue “{queue}”"),
        });
    };
    let answer = question.why_not(queue);
    let print_arrival = || on_arrival(declared, queue).map_or(Ok(()), print_line);
    let Some(detour) = onward.detour(declared.broker, declared.vhost, question, &answer) else {
        print_line(answer.sentence(question.exchange))?;
        print_break(question, &answer, false)?;
        return match answer.at {
            Break::Nowhere => print_arrival(),
            _ => onward.shortfall().map_or(Ok(()), print_line),
        };
    };
    onward.tell(&detour, &answer, question.exchange).into_iter().try_for_each(print_line)?;
    match &detour {
        Detour::Breaks(step, answer) => {
            let envelope = &onward.steps[*step].envelope;
            let is_dead_letter = !envelope.deaths.is_empty();
            print_break(envelope.question(question.router, question.absent), answer, is_dead_letter)
        }
        Detour::MissesFeeder(answer, _) => print_break(question, answer, false),
        Detour::Arrives(_) => print_arrival(),
        Detour::OnlyFrom(_) => Ok(()),
    }
}

fn print_break(question: Question, answer: &WhyNot, is_dead_letter: bool) -> Result<(), String> {
    let Break::Binding(verdict) = &answer.at else { return Ok(()) };
    print_verdict(question, verdict, false)?;
    for offer in question.offers(verdict) {
        // A dead letter's key and headers are not the publisher's to choose.
        if !is_dead_letter || matches!(offer, Amendment::Widen(_) | Amendment::Add(_)) {
            print_line(format!("      {}", offer.label()))?;
        }
    }
    Ok(())
}
