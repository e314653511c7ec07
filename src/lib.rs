//! Hoplab routes messages as RabbitMQ 4.2 does, with no broker, and says why each one arrives or
//! does not. This crate is the engine behind the playground and the `hoplab` command.
//!
//! It has no clock, file, network or randomness, so the same input always gives the same result.
//! Topologies and brokers share their parts through `Rc` and stay on one thread. Errors implement
//! [`std::error::Error`], and are `Send` and `Sync`.
//!
//! # Route a message, and explain it
//!
//! A [`Document`] says what should exist. [`Vhost::provision`] declares one of its vhosts on a
//! broker, which can then be asked about any message.
//!
//! ```
//! use hoplab::{Envelope, Message};
//!
//! let document = hoplab::read_document(
//!     "exchange orders topic
//!      queue billing
//!      queue shipping
//!      bind orders -> billing order.*.paid
//!      bind orders -> shipping order.*.packed",
//! )?;
//! let topology = document.vhost("/")?.provision();
//!
//! let message = Message::new("orders", "order.eu.paid");
//! topology.check_publish(&message)?;
//! let envelope = Envelope::new(0, message.into());
//! let explanation = topology.ask(&envelope).explain(10);
//! assert_eq!(explanation.route.queues, ["billing".into()]);
//!
//! // Each exchange on the way has a verdict on its bindings: the matches, then the nearest misses.
//! let verdicts = &explanation.stops[0].verdicts;
//! assert!(verdicts[0].matched && !verdicts[1].matched);
//! assert!(verdicts[1].sentence().contains("packed"));
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```
//!
//! # Run a broker
//!
//! A [`Broker`] takes a [`Command`] and returns the [`Event`]s that follow from it, or a
//! [`Refusal`]. Time passes only when a command says so.
//!
//! ```
//! use hoplab::broker::{Exit, ReplyCode, Subscription};
//! use hoplab::{Broker, Command, EventKind, Message, Queue};
//!
//! let mut broker = Broker::default();
//! let mut jobs = Queue::new("jobs");
//! jobs.arguments.insert("x-message-ttl", 5000);
//! broker.apply(Command::DeclareQueue(jobs.into())).into_result()?;
//!
//! // The default exchange, whose name is empty, reaches a queue by its name.
//! for body in ["first", "second"] {
//!     let message = Message { body: body.into(), ..Message::new("", "jobs") };
//!     broker.apply(Command::Publish(message.into())).into_result()?;
//! }
//!
//! // A worker takes one message at a time, and does not ack the first.
//! let subscription = Subscription { prefetch: 1, ..Subscription::new("worker", "jobs") };
//! broker.apply_as(&"worker".into(), Command::Consume(subscription)).into_result()?;
//! let held = broker.unacked("worker").next().unwrap();
//! assert_eq!(&*held.copy.envelope.message.body, "first");
//!
//! // So the second expires in the queue.
//! let events = broker.apply(Command::Advance(6000)).into_result()?;
//! assert!(matches!(events[0].what, EventKind::Removed { why: Exit::Expired, .. }));
//!
//! let refusal = broker.apply(Command::Purge("jbos".into())).into_result().unwrap_err();
//! assert_eq!(refusal.code, ReplyCode::NotFound);
//! assert_eq!(refusal.advice(), "There is no queue “jbos”. Declare it first.");
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```
//!
//! # Read a file
//!
//! [`import`] reads a RabbitMQ `definitions.json` or Hoplab's text form. An error prints with its
//! place and its cause, and [`ReadError::kind`] has the cause as data.
//!
//! ```
//! use hoplab::ReadError;
//!
//! fn count_queues(source: &str) -> Result<usize, ReadError> {
//!     let import = hoplab::import(source)?;
//!     for note in &import.notes {
//!         eprintln!("{note}");
//!     }
//!     Ok(import.document.vhosts.iter().map(|vhost| vhost.queues.len()).sum())
//! }
//!
//! let definitions = r#"{"queues": [{"name": "billing", "vhost": "/", "durable": true}]}"#;
//! assert_eq!(count_queues(definitions), Ok(1));
//!
//! let error = count_queues("queue billing\nexchange orders topik").unwrap_err();
//! assert_eq!(error.to_string(), "line 2, column 17: “topik” is no type. Is “topic” meant?");
//! ```
//!
//! # Where to look next
//!
//! | To | See |
//! |---|---|
//! | Build exchanges, queues, bindings and messages in code | [`topology`] |
//! | Route many messages quickly, with no explanation | [`routing::Router`] |
//! | Ask why a message missed one queue | [`explain::Question`] |
//! | Ask where it goes after its first queues | [`onward::Onward`] |
//! | Learn what an answer rests on that is not simulated | [`document::Caveat`] |
//! | Find problems in a topology | [`analysis::check`] |
//! | Learn what a change does to messages | [`compare`] |
//! | Write a document as JSON, text or client code | [`formats`] |

// Each module uses only those declared before it, and all but `ui` know no browser. The hidden
// ones are the application, and are public only for its binaries and tests.
// `docs/architecture.md` is the map of them all.

pub mod topology;

pub mod exchange_types;

pub mod routing;

pub mod explain;

pub mod broker;

pub mod document;

pub mod onward;

pub mod analysis;

#[doc(hidden)]
pub mod layout;

pub mod formats;

pub mod compare;

#[doc(hidden)]
pub mod playback;

#[doc(hidden)]
pub mod scene;

#[doc(hidden)]
pub mod export;

#[doc(hidden)]
pub mod jobs;

#[doc(hidden)]
pub mod form;

#[doc(hidden)]
pub mod player;

#[doc(hidden)]
pub mod still;

#[doc(hidden)]
pub mod library;

#[doc(hidden)]
pub mod editor;

#[cfg(feature = "web")]
#[doc(hidden)]
pub mod ui;

pub use broker::{Broker, Command, Envelope, Event, EventKind, Refusal};
pub use document::{Document, Vhost};
pub use explain::Explanation;
pub use formats::{Import, ReadError, import, read_document};
pub use topology::{Binding, Destination, Exchange, ExchangeType, Message, Policy, Queue, Value};
