//! Turns what the judge says of a file into findings, and of a document into cautions.

use super::json::{field_in, keep_first_fields, list_in, text_in};
use super::judge::judge;
use super::write_for_broker;
use crate::analysis::{Code, Finding, Severity, Subject};
use crate::broker::Command;
use crate::document::{Document, Vhost};
use crate::formats::fields::parse_json;
use crate::formats::remarks::{Cause, Group, Remark, grouped, wording};
use crate::formats::{Import, ReadError, limits, without_bom};
use crate::topology::{Binding, BrokerVersion, Kind, Map, Name, NodeId, PolicyId, Set, Value};
use std::cell::LazyCell;
use std::rc::Rc;

/// The default of `management.http.max_body_size`.
pub(super) const HTTP_BODY_BYTES: usize = 10_000_000;

/// Gives the import its verdict and its findings.
pub(super) fn deliver(import: &mut Import, mut remarks: Vec<Remark>) {
    let imports = !remarks.iter().any(|remark| remark.cause.fails_import());
    let document = &import.document;
    let refused = LazyCell::new(|| Refused::in_each_vhost(document));
    remarks.retain(|remark| match remark.cause.code() {
        Code::BootFails => imports,
        _ if is_refusal(&remark.cause) => {
            !refused.get(&remark.vhost).is_some_and(|refused| refused.covers(remark))
        }
        _ => true,
    });
    let written = LazyCell::new(|| judge(&write_for_broker(document).into()));
    let export_loads = LazyCell::new(|| !written.iter().any(|remark| remark.cause.fails_import()));
    let exported_by = document.vhosts[0].origin.exported_by;
    for group in grouped(remarks) {
        let mut more = Vec::new();
        if let Some(version) = exported_by.filter(|it| is_fault_of_release(&group.cause, *it)) {
            more.push(wording::only_the_import_fails(version));
        }
        if is_put_right(&group) && *export_loads {
            let is_whole = import.left_out.is_empty();
            more.push(
                if is_whole { wording::EXPORT_LOADS } else { wording::EXPORT_LOADS_IN_PART }.into(),
            );
        }
        import.findings.push(group.finding(document, &more));
    }
    import.imports = Some(imports);
}

/// Whether the broker that Hoplab simulates may object to the same thing.
fn is_refusal(cause: &Cause) -> bool {
    matches!(
        cause,
        Cause::Refused(_)
            | Cause::Mirroring
            | Cause::QueueNotMade(_)
            | Cause::MissingEnd(_)
            | Cause::ReservedQueue
    )
}

/// Whether the release that exported the file may well have taken it.
fn is_fault_of_release(cause: &Cause, exported_by: BrokerVersion) -> bool {
    let modelled = BrokerVersion::MODELLED;
    (exported_by.major, exported_by.minor) != (modelled.major, modelled.minor)
        && matches!(cause, Cause::Refused(_) | Cause::Mirroring | Cause::UnknownSetting(_))
}

/// Whether writing the document mends this, rather than dropping the part that has it.
fn is_put_right(group: &Group) -> bool {
    match group.cause {
        Cause::UnlistedVhost | Cause::DefaultVhostAtBoot | Cause::OneVhostAtBoot { .. } => true,
        Cause::Missing(..) | Cause::Malformed(..) | Cause::OddFlag(_) => {
            !matches!(group.subjects[0], Subject::Entry(_))
        }
        _ => false,
    }
}

/// What the analysis of a vhost reports as an error, so that it need not be said twice.
#[derive(Default)]
struct Refused {
    nodes: Set<NodeId>,
    policies: Set<PolicyId>,
    bindings: Set<Rc<Binding>>,
    /// For an export, what it declares. A binding to anything else is reported, but not refused.
    exported: Option<Set<NodeId>>,
}

impl Refused {
    fn in_each_vhost(document: &Document) -> Map<Name, Refused> {
        document.vhosts.iter().map(|vhost| (vhost.name.clone(), Refused::of(vhost))).collect()
    }

    fn of(vhost: &Vhost) -> Refused {
        let mut refused = Refused::default();
        for (command, _) in vhost.provision().refused {
            match command {
                Command::DeclareExchange(exchange) => {
                    refused.nodes.insert(Kind::Exchange.named(&exchange.name))
                }
                Command::DeclareQueue(queue) => {
                    refused.nodes.insert(Kind::Queue.named(&queue.name))
                }
                Command::SetPolicy(policy) => refused.policies.insert(policy.id()),
                Command::Bind(binding) => refused.bindings.insert(binding),
                _ => false,
            };
        }
        refused.exported = vhost.origin.exported_by.map(|_| vhost.nodes().collect());
        refused
    }

    fn is_not_exported(&self, node: &NodeId) -> bool {
        self.exported.as_ref().is_some_and(|declared| !declared.contains(node))
    }

    fn covers(&self, remark: &Remark) -> bool {
        match (&remark.subject, &remark.cause) {
            // It is no error to bind the exchange for logs, which a broker can be set up to have.
            (_, Cause::MissingEnd(end)) if end.name.starts_with("amq.rabbitmq.") => false,
            (_, Cause::MissingEnd(end)) if self.nodes.contains(end) => true,
            (_, Cause::MissingEnd(end)) if self.is_not_exported(end) => true,
            (Subject::Binding(binding), Cause::ReservedQueue)
                if self.is_not_exported(&Kind::Queue.named(binding.destination.name())) =>
            {
                true
            }
            (Subject::Binding(binding), _) => self.bindings.contains(binding),
            (Subject::Node(node), _) => self.nodes.contains(node),
            (Subject::Policy(id), _) => self.policies.contains(id),
            (Subject::Entry(_), _) => false,
        }
    }
}

/// The verdict on a definitions file that could not be opened, where the judge finds fault with
/// it too. Its document has only the names of the vhosts.
pub fn judge_unopened(source: &str, error: &ReadError) -> Option<Import> {
    limits::check_file_size(source.len()).ok()?;
    let mut file = parse_json(without_bom(source)).ok()?;
    keep_first_fields(&mut file);
    super::read::check_outline(&file).ok()?;
    let remarks = judge(&file);
    let explains = |remark: &Remark| {
        remark.cause.fails_import() || matches!(remark.cause, Cause::Unusable(..) | Cause::Skipped)
    };
    if field_in(&file, "hoplab").is_some() || !remarks.iter().any(explains) {
        return None;
    }
    let listed = list_in(&file, "vhosts").iter().filter_map(|vhost| text_in(vhost, "name"));
    let names: Set<&str> = listed.chain(remarks.iter().map(|remark| &*remark.vhost)).collect();
    let vhosts = names.into_iter().map(|name| Rc::new(Vhost::new(name))).collect();
    let mut import = Import::from(Document { vhosts, ..Document::default() });
    let imports = !remarks.iter().any(|remark| remark.cause.fails_import());
    for group in grouped(remarks) {
        import.findings.push(group.finding(&import.document, &[]));
    }
    let subject = Subject::Entry("the file".into());
    let mut unchecked = Finding::new(Code::NotSimulated, subject, wording::not_opened(error));
    // A file that has not been checked must not pass.
    unchecked.severity = if imports { Severity::Error } else { Severity::Warning };
    import.findings.push((import.document.vhosts[0].name.clone(), unchecked));
    import.imports = Some(imports);
    Some(import)
}

impl Import {
    /// Takes note that the text was decoded from this encoding, which a broker does not read.
    pub fn was_encoded_in(&mut self, encoding: &'static str) {
        if self.imports.is_some() {
            let vhost = self.document.vhosts[0].name.clone();
            let subjects = vec![Subject::Entry("the file".into())];
            let group = Group { vhost, cause: Cause::Encoding(encoding), subjects };
            self.findings.insert(0, group.finding(&self.document, &[]));
            self.imports = Some(false);
        }
    }
}

/// Where a broker that imports the document would not end up with what Hoplab shows. For each
/// vhost, that is the first thing that fails, the first queue that is not made, and the first name
/// that is read otherwise.
pub fn cautions(document: &Document) -> Vec<String> {
    cautions_on_export(&write_for_broker(document).into())
}

/// As [`cautions`], from what [`write_for_broker`] has written.
pub fn cautions_on_export(file: &Value) -> Vec<String> {
    let mut firsts = Map::<(Name, u8), (Remark, usize)>::default();
    for remark in judge(file) {
        let sort = match remark.cause {
            Cause::QueueNotMade(_) => 1,
            Cause::LineBreak => 2,
            _ if remark.cause.fails_import() => 0,
            _ => continue,
        };
        firsts.entry((remark.vhost.clone(), sort)).or_insert((remark, 0)).1 += 1;
    }
    let cautions = firsts.values().map(|(first, count)| {
        let vhost = (list_in(file, "vhosts").len() > 1).then_some(&*first.vhost);
        wording::caution(&first.cause, &first.subject, vhost, count - 1)
    });
    cautions.collect()
}
