//! Everything that can be tested without a browser, in one binary so that it links once.

mod analysis;
mod broker;
mod cli;
mod compare;
mod conformance;
mod consistent_hash;
mod delayed_exchange;
mod editor;
mod exchange_types;
mod expectations;
mod explain;
mod formats;
mod layers;
mod layout;
mod manual;
mod onward;
mod onward_consumers;
mod operator_policies;
mod playback;
mod policies;
mod random_exchanges;
mod routing;
mod shovels;
mod still;
mod support;
mod topology;
