//! What the judge says of a source, as it travels from the engine to the editor.

use super::fields::{Fields, Object, list, parse_json};
use super::{Import, Note, ReadError, ReadErrorKind, definitions, without_bom};
use crate::analysis::{Code, Finding, Severity, Subject};
use crate::document::{Change, Mend};
use crate::topology::{
    Binding, Exchange, Extras, Kind, Name, Policy, PolicyId, Queue, Table, Value,
};
use std::rc::Rc;

/// The part of an [`Import`] that [`import_unjudged`](super::import_unjudged) leaves out.
#[derive(Debug, PartialEq)]
pub struct Judgement {
    /// It is a definitions file, and RabbitMQ would not import it.
    pub is_refused: bool,
    /// Each with the name of its vhost.
    pub findings: Vec<(Name, Finding)>,
}

impl From<Import> for Judgement {
    fn from(import: Import) -> Judgement {
        Judgement { is_refused: import.imports == Some(false), findings: import.findings }
    }
}

impl Judgement {
    /// Whether the judge may have anything to say of `source`, which was read as `import`.
    pub fn is_needed(source: &str, import: &Import) -> bool {
        if super::is_json(source) {
            !definitions::is_plainly_sound(without_bom(source), &import.document)
        } else {
            import.notes.iter().any(|note| matches!(note, Note::RepeatsDropped(_)))
        }
    }

    /// As it passes from one wasm to the other.
    pub fn to_json(&self) -> String {
        let findings = self.findings.iter().map(|(vhost, finding)| write_finding(vhost, finding));
        let object = Object::default().with("refused", self.is_refused);
        Value::from(object.with("findings", list(findings))).to_string()
    }

    /// The opposite of [`Judgement::to_json`].
    pub fn from_json(json: &str) -> Result<Judgement, ReadError> {
        let mut fields = Fields::of(parse_json(json)?)?;
        let mut findings = Vec::new();
        for entry in fields.list("findings")? {
            let mut entry = Fields::of(entry)?;
            findings.push((entry.name("vhost")?, read_finding(&mut entry)?));
        }
        Ok(Judgement { is_refused: fields.flag("refused")?, findings })
    }
}

/// The judge's findings have no fault, cause or example, and at most one mend.
fn write_finding(vhost: &str, finding: &Finding) -> Object {
    let entry = Object::default()
        .with("vhost", vhost)
        .with("code", finding.code.name())
        .with("is_note", finding.severity == Severity::Note)
        .with("message", &*finding.message);
    let entry = match &finding.subject {
        Subject::Node(node) => entry.with("kind", node.kind.as_str()).with("name", &*node.name),
        Subject::Binding(binding) => write_binding(entry.with("kind", "binding"), binding),
        Subject::Policy(id) => write_policy_id(entry.with("kind", "policy"), id),
        Subject::Entry(place) => entry.with("kind", "entry").with("name", &**place),
    };
    let Some(mend) = finding.mends.first() else { return entry };
    entry.with("mend", &*mend.label).with("changes", list(mend.changes.iter().map(write_change)))
}

fn read_finding(entry: &mut Fields) -> Result<Finding, ReadError> {
    let kind = entry.name("kind")?;
    let subject = match (&*kind, Kind::from_word(&kind)) {
        (_, Some(kind)) => Subject::Node(kind.named(&entry.name("name")?)),
        ("binding", _) => Subject::Binding(read_binding(entry)?),
        ("policy", _) => Subject::Policy(read_policy_id(entry)?),
        _ => Subject::Entry(entry.name("name")?.to_string()),
    };
    let code = entry.name("code")?;
    let code = Code::named(&code).ok_or_else(|| unknown(&code))?;
    let mut finding = Finding::new(code, subject, entry.name("message")?.to_string());
    if entry.flag("is_note")? {
        finding.severity = Severity::Note;
    }
    if let Some(label) = entry.text("mend")? {
        let mut changes = Vec::new();
        for change in entry.list("changes")? {
            changes.push(read_change(&mut Fields::of(change)?)?);
        }
        finding.mends.push(Mend { label, changes });
    }
    Ok(finding)
}

/// Extras go in a field of their own, where none can be taken for another field.
fn write_change(change: &Change) -> Object {
    let of_kind = |kind: &str| Object::default().with("kind", kind);
    let extras = Extras::default();
    match change {
        Change::PutExchange(it) => with_extras(of_kind("exchange"), &it.extras)
            .exchange(&Exchange { extras, ..(**it).clone() }),
        Change::PutQueue(it) => {
            with_extras(of_kind("queue"), &it.extras).queue(&Queue { extras, ..(**it).clone() })
        }
        Change::PutPolicy(it) => with_extras(of_kind("policy"), &it.extras)
            .with("operator", it.is_operator)
            .policy(&Policy { extras, ..(**it).clone() }),
        Change::RemovePolicy(id) => write_policy_id(of_kind("remove-policy"), id),
        Change::AddBinding(binding) => write_binding(of_kind("bind"), binding),
        Change::RemoveBinding(binding) => write_binding(of_kind("unbind"), binding),
        Change::ExemptFromPolicy { .. }
        | Change::PutExpectation(_)
        | Change::RemoveExpectation(_) => unreachable!("the judge of files offers none of these"),
    }
}

fn read_change(entry: &mut Fields) -> Result<Change, ReadError> {
    Ok(match &*entry.name("kind")? {
        "exchange" => {
            Change::PutExchange(Rc::new(Exchange { extras: extras(entry)?, ..entry.exchange()? }))
        }
        "queue" => Change::PutQueue(Rc::new(Queue { extras: extras(entry)?, ..entry.queue()? })),
        "policy" => Change::PutPolicy(Rc::new(Policy {
            is_operator: entry.flag("operator")?,
            extras: extras(entry)?,
            ..entry.policy()?
        })),
        "remove-policy" => Change::RemovePolicy(read_policy_id(entry)?),
        "bind" => Change::AddBinding(read_binding(entry)?),
        "unbind" => Change::RemoveBinding(read_binding(entry)?),
        other => return Err(unknown(other)),
    })
}

fn write_binding(entry: Object, binding: &Binding) -> Object {
    with_extras(entry, &binding.extras)
        .with("lacks_key", binding.lacks_key)
        .binding(&Binding { extras: Extras::default(), ..binding.clone() })
}

fn read_binding(entry: &mut Fields) -> Result<Rc<Binding>, ReadError> {
    let lacks_key = entry.flag("lacks_key")?;
    Ok(Rc::new(Binding { lacks_key, extras: extras(entry)?, ..entry.binding()? }))
}

fn write_policy_id(entry: Object, id: &PolicyId) -> Object {
    entry.with("name", &*id.name).with("operator", id.is_operator)
}

fn read_policy_id(entry: &mut Fields) -> Result<PolicyId, ReadError> {
    Ok(PolicyId { name: entry.name("name")?, is_operator: entry.flag("operator")? })
}

fn with_extras(entry: Object, extras: &Extras) -> Object {
    let fields: Table = extras.iter().map(|(name, value)| (name, value.clone())).collect();
    entry.with_any("extras", &fields)
}

fn extras(entry: &mut Fields) -> Result<Extras, ReadError> {
    Ok(entry.table("extras")?.into())
}

fn unknown(word: &str) -> ReadError {
    ReadErrorKind::UnknownField(word.into()).into()
}
