//! The statements `exported-by` and `omitted`, which say what a vhost's file held besides it.

use super::read::Reader;
use super::statement::Statement;
use crate::document::Omitted;
use crate::formats::ReadError;
use crate::formats::error::{Part, SyntaxError, Term};
use crate::topology::{BrokerVersion, Destination};
use std::rc::Rc;

impl Reader {
    pub fn exported_by(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let typed = line.word(Part::Version)?;
        let Some(version) = BrokerVersion::parse(&typed) else {
            return Err(line.error(SyntaxError::BadVersion(typed.to_string())));
        };
        Rc::make_mut(&mut self.vhost.origin).exported_by = Some(version);
        Ok(())
    }

    pub fn omitted(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let kind = line.keyword(Term::Omission, &Omitted::KINDS)?;
        let name = line.prose(Part::Name)?.into();
        let omitted = match kind {
            "shovel" => Omitted::Shovel { name, source: shovel_source(line) },
            "federation-upstream" => Omitted::FederationUpstream { name },
            "binding-order" => Omitted::BindingOrder { exchange: name },
            "unread" => Omitted::Unread { what: name },
            _ => Omitted::TopicPermission { exchange: name },
        };
        Rc::make_mut(&mut self.vhost.origin).omitted.push(omitted);
        Ok(())
    }
}

fn shovel_source(line: &mut Statement) -> Option<Destination> {
    match line.text_option("queue") {
        Some(queue) => Some(Destination::Queue(queue.into())),
        None => Some(Destination::Exchange(line.text_option("exchange")?.into())),
    }
}
