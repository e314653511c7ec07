//! Asks the management API, with GET alone, and puts what goes wrong into words.
//!
//! It follows no redirect and uses no proxy. No error quotes an answer, which may repeat the request.

use super::address::Address;
use super::tls::{self, Tls};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value as Json;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{Connector, TcpConnector};
use ureq::{Agent, Error};

/// The first answer is small, so a host that is silent need not be given long.
const FIRST_SECONDS: u64 = 10;
const LATER_SECONDS: u64 = 30;
const RETRY_PAUSES: [Duration; 3] =
    [Duration::from_millis(50), Duration::from_millis(200), Duration::from_millis(800)];
const ANSWER_BYTES: u64 = 256 << 20;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const NO_BROKER: &str = "this is not RabbitMQ's management API. That is usually on port 15672, or \
                         15671 with TLS. If it has a path prefix, put that in the address.";

pub struct Api {
    agent: Agent,
    base: String,
    authorization: Option<String>,
    seconds: Option<u64>,
}

/// Why a broker that is there gives no answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Withheld {
    /// The user lacks a tag or a permission.
    Forbidden,
    /// There is no such thing, or no plugin for that part of the API.
    Absent,
    /// Statistics are disabled, or a page is out of range.
    BadRequest,
}

pub type Answer<T> = Result<T, Withheld>;

/// One segment of a path, in which `/` is `%2F`.
pub fn segment(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}

/// A field that holds text, or else the empty text.
pub fn text<'a>(entry: &'a Json, field: &str) -> &'a str {
    entry[field].as_str().unwrap_or_default()
}

impl Api {
    pub fn new(address: Address, ca: Option<&Path>, seconds: Option<u64>) -> Result<Api, String> {
        let config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!("hoplab/", env!("CARGO_PKG_VERSION")))
            .accept("application/json")
            .build();
        let (tcp, resolver) = (().chain(TcpConnector::default()), DefaultResolver::default());
        let agent = if address.base.starts_with("https:") {
            Agent::with_parts(config, tcp.chain(Tls::trusting(ca)?), resolver)
        } else if ca.is_some() {
            return Err("--ca-cert needs an https:// address. Nothing was sent.".into());
        } else {
            Agent::with_parts(config, tcp, resolver)
        };
        Ok(Api { agent, authorization: address.authorization()?, base: address.base, seconds })
    }

    /// Makes sure that this is a broker and that the user may log in. Gives the broker's version.
    pub fn greet(&self) -> Result<String, String> {
        let (status, body) = self.request("overview", self.seconds.unwrap_or(FIRST_SECONDS))?;
        let overview: Json = serde_json::from_slice(&body).unwrap_or_default();
        let version =
            overview["rabbitmq_version"].as_str().or(overview["management_version"].as_str());
        let cause = match (status, version) {
            (200, Some(version)) => return Ok(version.into()),
            (401, _) if self.authorization.is_none() => {
                "it needs a user and a password. Set HOPLAB_USER and HOPLAB_PASSWORD.".into()
            }
            (401, _) if text(&overview, "reason") == "Not management user" => {
                "this user has no permission for the management API. Give it the tag monitoring."
                    .into()
            }
            (401, _) if text(&overview, "reason").contains("localhost") => {
                "this user may only log in from the broker's own host.".into()
            }
            (401, _) => "the user or the password is wrong (HTTP 401).".into(),
            (403, _) => "this user has no permission to read it (HTTP 403).".into(),
            (200, _) => NO_BROKER.into(),
            (400..500, _) => format!("it answers HTTP {status}, so {NO_BROKER}"),
            _ => format!("it answers HTTP {status}. Is the broker up?"),
        };
        Err(self.blame(&cause))
    }

    /// `path` follows `/api/`. The outer error ends the pull.
    pub fn get(&self, path: &str) -> Result<Answer<Json>, String> {
        let ask = || self.request(path, self.seconds.unwrap_or(LATER_SECONDS));
        let (mut status, mut body) = ask()?;
        // A broker answers 500 if a queue is deleted while it describes that queue.
        for pause in RETRY_PAUSES {
            if status >= 500 {
                std::thread::sleep(pause);
                (status, body) = ask()?;
            }
        }
        Ok(match status {
            200 => Ok(serde_json::from_str(&String::from_utf8_lossy(&body))
                .map_err(|_| self.odd(path, "is no JSON"))?),
            401 | 403 => Err(Withheld::Forbidden),
            // A broker takes a path that no plugin serves for that of a static file.
            404..=406 => Err(Withheld::Absent),
            400 => Err(Withheld::BadRequest),
            _ => return Err(self.odd(path, &format!("is HTTP {status}"))),
        })
    }

    /// For a list that comes whole.
    pub fn list(&self, path: &str) -> Result<Answer<Vec<Json>>, String> {
        match self.get(path)? {
            Ok(answer) => self.entries(path, answer).map(Ok),
            Err(why) => Ok(Err(why)),
        }
    }

    pub fn entries(&self, path: &str, list: Json) -> Result<Vec<Json>, String> {
        match list {
            Json::Array(entries) if entries.iter().all(Json::is_object) => Ok(entries),
            _ => Err(self.odd(path, "is not the list that RabbitMQ gives")),
        }
    }

    /// `fault` follows “the answer”.
    pub fn odd(&self, path: &str, fault: &str) -> String {
        let path = path.split('?').next().unwrap_or_default();
        self.blame(&format!("the answer to /api/{path} {fault}."))
    }

    pub fn blame(&self, cause: &str) -> String {
        format!("{}: {cause}", self.base)
    }

    fn request(&self, path: &str, seconds: u64) -> Result<(u16, Vec<u8>), String> {
        let send = || {
            let mut request = self.agent.get(format!("{}/api/{path}", self.base));
            if let Some(authorization) = &self.authorization {
                request = request.header("Authorization", authorization);
            }
            let limit = Some(Duration::from_secs(seconds));
            let mut response = request.config().timeout_global(limit).build().call()?;
            let body = response.body_mut().with_config().limit(ANSWER_BYTES).read_to_vec()?;
            Ok((response.status().as_u16(), body))
        };
        let answer = match send() {
            // A broker closes a connection that it has kept for long, perhaps just as it is used.
            Err(Error::Io(error)) if is_hang_up(error.kind()) => send(),
            answer => answer,
        };
        match answer {
            Ok((status @ 300..400, _)) => Err(self.blame(&format!(
                "it redirects (HTTP {status}), and credentials go to the given address only. Give \
                 the final one, with its https:// or its path prefix."
            ))),
            Ok(answer) => Ok(answer),
            Err(error) => Err(self.blame(&in_words(error, seconds))),
        }
    }
}

fn is_hang_up(kind: ErrorKind) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(kind, BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
}

fn in_words(error: Error, seconds: u64) -> String {
    match error {
        Error::Timeout(_) => format!("no answer within {seconds} s. --timeout allows longer."),
        Error::HostNotFound => "no host has this name.".into(),
        Error::BodyExceedsLimit(_) => format!("an answer is over {} MiB.", ANSWER_BYTES >> 20),
        Error::Io(error) if is_hang_up(error.kind()) => {
            "it hung up before it had answered. Is this the management port, and is it http:// or \
             https://?"
                .into()
        }
        Error::Io(error) => tls::trouble(&error).unwrap_or(format!("cannot connect: {error}")),
        Error::ConnectionFailed => "cannot connect.".into(),
        _ => format!("it does not answer in HTTP, so {NO_BROKER}"),
    }
}
