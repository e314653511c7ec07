//! `hoplab pull`.

mod address;
mod api;
mod consumers;
mod gaps;
mod links;
mod policies;
mod reading;
mod tls;
mod topology;

use super::output::print;
use address::Address;
use api::{Api, text};
use gaps::Gap;
use hoplab::export::pretty;
use hoplab::formats::definitions;
use hoplab::topology::{Name, listed};
use reading::{PERMISSION, Reading};
use serde_json::{Value as Json, json};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

#[derive(clap::Args)]
#[command(after_help = "\
It only reads. A user with the tag monitoring is enough, with any permission on each vhost.
HOPLAB_USER and HOPLAB_PASSWORD keep the credentials out of the address.

Examples, where URL is such as http://user:password@localhost:15672:
  hoplab pull $URL > broker.json
  hoplab pull $URL --vhost / | hoplab convert - --to text")]
pub struct Options {
    /// The management address, with its path prefix if it has one
    url: String,
    /// Taken here because clap would print them, and one may be a password.
    #[arg(hide = true)]
    stray: Vec<String>,
    /// Only this virtual host [default: all]
    #[arg(long)]
    vhost: Option<String>,
    /// Trust the certificates in this file, in place of the system's
    #[arg(long, value_name = "PEM")]
    ca_cert: Option<PathBuf>,
    /// How long each answer may take [default: 10 for the first, then 30]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: Option<u64>,
}

pub fn run(options: &Options) -> Result<ExitCode, String> {
    if !options.stray.is_empty() {
        return Err("pull takes one address. Put it in quotes if it has a space.".into());
    }
    let api = Api::new(Address::parse(&options.url)?, options.ca_cert.as_deref(), options.timeout)?;
    let version = api.greet()?;
    let time = now();
    let mut readings = Vec::new();
    for entry in vhosts(&api, options.vhost.as_deref())? {
        readings.extend(Reading::of(&api, entry)?);
    }
    if readings.iter().all(|reading| reading.is_closed) {
        return Err(api.blame(&match &readings[..] {
            [] => format!("it lists no queues for this user. {PERMISSION}"),
            closed => format!(
                "this user may not read {}. {PERMISSION}",
                quoted(closed.iter().map(Reading::name))
            ),
        }));
    }

    let links = links::read(&api)?;
    let permissions = api.list("topic-permissions")?;
    for reading in readings.iter_mut().filter(|reading| !reading.is_closed) {
        for (vhost, gap) in &links.gaps {
            if vhost.as_ref().is_none_or(|vhost| vhost == reading.name()) {
                reading.gaps.push(gap.clone());
            }
        }
        if let Err(why) = &permissions {
            let why = why.reason("administrator");
            reading.gaps.push(Gap::new("topic_permissions", "the topic permissions", &why));
        }
    }
    gaps::tell(readings.iter().flat_map(|it| it.gaps.iter().map(|gap| (it.name(), gap))));

    let file = json!({
        "rabbitmq_version": version,
        "parameters": links.parameters,
        "topic_permissions": permissions.unwrap_or_default(),
    });
    let document = reading::document(file, readings, &time).map_err(|cause| api.blame(&cause))?;
    print(pretty(definitions::write(&document)).trim_end())?;
    Ok(ExitCode::SUCCESS)
}

/// The entries of those that are to be read.
fn vhosts(api: &Api, wanted: Option<&str>) -> Result<Vec<Json>, String> {
    let all = match (api.list("vhosts")?, wanted) {
        (Ok(all), _) => all,
        (Err(_), Some(name)) => return Ok(vec![json!({"name": name})]),
        (Err(_), None) => {
            return Err(
                api.blame("this user has no permission to list vhosts. Name one with --vhost.")
            );
        }
    };
    let Some(name) = wanted else { return Ok(all) };
    match all.iter().find(|entry| text(entry, "name") == name) {
        Some(entry) => Ok(vec![entry.clone()]),
        None if all.is_empty() => Ok(all),
        None => Err(api.blame(&format!(
            "there is no vhost “{name}” that this user has permission to see. It sees {}.",
            quoted(all.iter().map(|entry| text(entry, "name")))
        ))),
    }
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    listed(&names.map(|name| Name::from(format!("“{name}”"))).collect::<Vec<_>>())
}

/// Such as `2026-03-01 14:05 UTC`.
fn now() -> String {
    let minutes = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / 60;
    let (mut year, mut month, mut day) = (1970, 1, minutes / (24 * 60));
    loop {
        let length = match month {
            2 => 28 + u64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if day < length {
            break;
        }
        (year, month, day) = (year + month / 12, month % 12 + 1, day - length);
    }
    format!("{year}-{month:02}-{:02} {:02}:{:02} UTC", day + 1, minutes / 60 % 24, minutes % 60)
}
