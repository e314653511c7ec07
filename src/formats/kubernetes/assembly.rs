//! Joins resources and definitions into one definitions file, reads that, and traces what the
//! reader says back to the files.

use super::Error;
use super::embedded::Definitions;
use super::places::{Place, Places};
use super::resource::Resource;
use crate::analysis::{Code, Finding, Subject};
use crate::formats::definitions::json::{field_in, fields_of, text_in};
use crate::formats::definitions::{self, home, judge_unopened};
use crate::formats::error::Found;
use crate::formats::{Import, ReadError, ReadErrorKind};
use crate::topology::{Map, Name, Set, Value};

/// The sections whose entries belong to a vhost.
const OF_VHOST: [&str; 5] = ["exchanges", "queues", "bindings", "policies", "parameters"];
/// What says that a file is an export, or of one vhost. It does not hold for a mixture.
const VERSIONS: [&str; 2] = ["rabbit_version", "rabbitmq_version"];
const OF_ONE_VHOST: [&str; 2] = ["rabbitmq_definition_format", "original_vhost_name"];

#[derive(Default)]
pub(super) struct Assembly {
    sections: Map<String, Vec<(Value, Source)>>,
    /// The fields of the top level that are no lists.
    others: Vec<(String, Value)>,
    /// The vhosts that resources name. The operator does not make them, so they exist already.
    presumed: Map<Name, Place>,
    /// Where the resources start.
    resources: Set<Place>,
    findings: Vec<(Name, Finding)>,
    places: Places,
}

/// Where an entry came from.
#[derive(Clone)]
struct Source {
    place: Place,
    /// What to call it there.
    title: String,
    is_secret: bool,
}

impl Assembly {
    pub fn count(&self, section: &str) -> usize {
        self.sections.get(section).map_or(0, Vec::len)
    }

    pub fn declare(&mut self, section: &str, entry: Value, resource: &Resource) {
        let place = resource.place.clone();
        let vhost = Name::from(resource.vhost());
        self.presumed.entry(vhost.clone()).or_insert_with(|| place.clone());
        self.resources.insert(place.clone());
        self.push(
            section,
            &vhost,
            entry,
            Source { place, title: title(resource), is_secret: false },
        );
    }

    pub fn remark(&mut self, resource: &Resource, place: Place, code: Code, message: String) {
        let finding = Finding::new(code, Subject::Entry(title(resource)), message);
        self.presumed.entry(resource.vhost().into()).or_insert_with(|| place.clone());
        self.places.start.get_or_insert_with(|| place.clone());
        self.places.add_finding(&finding, place);
        self.findings.push((resource.vhost().into(), finding));
    }

    pub fn add_definitions(&mut self, definitions: &Definitions) {
        let Definitions { json, place, is_secret, .. } = definitions;
        self.places.start.get_or_insert_with(|| place.clone());
        let (home, lines) = (home(json), definitions.lines());
        let mut seen = Set::<&str>::default();
        for (section, value) in fields_of(json).iter().filter(|(name, _)| seen.insert(name)) {
            let Value::List(entries) = value else {
                merge(&mut self.others, section, value);
                continue;
            };
            for (index, mut entry) in entries.iter().cloned().enumerate() {
                let vhost = text_in(&entry, "vhost").map_or(home.clone(), Name::from);
                if OF_VHOST.contains(&section.as_str())
                    && field_in(&entry, "vhost").is_none()
                    && let Value::Nested(fields) = &mut entry
                {
                    fields.push(("vhost".into(), Value::from(&*home)));
                    self.presumed.entry(home.clone()).or_insert_with(|| place.clone());
                }
                let line = lines.get(section).and_then(|it| it.get(index)).unwrap_or(&place.line);
                let place = Place { line: *line, ..place.clone() };
                let source =
                    Source { place, title: format!("{section}[{index}]"), is_secret: *is_secret };
                self.push(section, &vhost, entry, source);
            }
        }
    }

    fn push(&mut self, section: &str, vhost: &Name, entry: Value, source: Source) {
        self.places.start.get_or_insert_with(|| source.place.clone());
        self.places.add(vhost, section, &entry, &source.place);
        self.sections.entry(section.into()).or_default().push((entry, source));
    }

    /// Reads all that was added, of which `parts` are the definitions. With `judges_unopened`,
    /// definitions that cannot be opened may still get a verdict.
    pub fn finish(
        mut self,
        parts: &[Definitions],
        judges_unopened: bool,
    ) -> Result<(Import, Places), Error> {
        let has_resources = !self.resources.is_empty() || !self.findings.is_empty();
        let text = match parts {
            [only] if !has_resources => only.text.clone(),
            _ => self.joined(!has_resources && parts.iter().all(is_export)).to_string(),
        };
        let mut import = match definitions::read(&text) {
            Ok(import) => import,
            Err(error) => {
                let is_secret = self
                    .source_of(&error)
                    .map_or(parts.iter().any(|it| it.is_secret), |it| it.is_secret);
                let error = if is_secret { without_values(&error) } else { error };
                let verdict =
                    (judges_unopened && !has_resources).then(|| judge_unopened(&text, &error));
                verdict.flatten().ok_or_else(|| self.blame(&error))?
            }
        };
        let findings = std::mem::take(&mut import.findings);
        for (vhost, mut finding) in findings {
            let place = self.retitle(&mut finding);
            let first = place.as_ref().or(self.places.of(&vhost, &finding).first());
            if first.is_some_and(|place| self.resources.contains(place)) {
                // The operator declares through the HTTP API. That refuses what an import refuses,
                // but has none of an import's oddities.
                if !matches!(finding.code, Code::DuplicateEntry | Code::ImportFails) {
                    continue;
                }
                finding.message = finding.message.replace("An import", "The operator");
            }
            if let Some(place) = place {
                self.places.add_finding(&finding, place);
            }
            // There is no one file to be too large.
            if !has_resources || finding.subject != Subject::Entry("the file".into()) {
                import.findings.push((vhost, finding));
            }
        }
        import.findings.append(&mut self.findings);
        if has_resources {
            import.imports = None;
        }
        Ok((import, self.places))
    }

    fn joined(&mut self, is_export: bool) -> Value {
        let vhosts = self.sections.entry("vhosts".into()).or_default();
        let listed: Set<Name> =
            vhosts.iter().filter_map(|it| text_in(&it.0, "name")).map(Name::from).collect();
        for (name, place) in self.presumed.iter().filter(|(name, _)| !listed.contains(*name)) {
            let source =
                Source { place: place.clone(), title: "its vhost".into(), is_secret: false };
            vhosts.push((Value::Nested(vec![("name".into(), Value::from(&**name))]), source));
        }
        let mut fields = self.others.clone();
        fields.retain(|(name, _)| {
            let name = name.as_str();
            !OF_ONE_VHOST.contains(&name)
                && (is_export || !VERSIONS.contains(&name))
                && !self.sections.contains_key(name)
        });
        for (section, entries) in self.sections.iter() {
            fields.push((
                section.clone(),
                Value::List(entries.iter().map(|it| it.0.clone()).collect()),
            ));
        }
        Value::Nested(fields)
    }

    fn source(&self, section: &str, index: usize) -> Option<&Source> {
        Some(&self.sections.get(section)?.get(index)?.1)
    }

    fn source_of(&self, error: &ReadError) -> Option<&Source> {
        let ReadErrorKind::Within { section, index, .. } = error.kind() else { return None };
        self.source(section, (*index)?)
    }

    fn blame(&self, error: &ReadError) -> Error {
        match (self.source_of(error), error.kind()) {
            (Some(source), ReadErrorKind::Within { error, .. }) => {
                Error::At(source.place.clone(), format!("{}: {error}", source.title))
            }
            _ => Error::Whole(error.to_string()),
        }
    }

    /// A subject such as `users[3]` counts in the joined file, which the user never sees.
    fn retitle(&self, finding: &mut Finding) -> Option<Place> {
        let Subject::Entry(entry) = &finding.subject else { return None };
        let (section, index) = entry.strip_suffix(']')?.split_once('[')?;
        let source = self.source(section, index.parse().ok()?)?;
        finding.subject = Subject::Entry(source.title.clone());
        Some(source.place.clone())
    }
}

fn title(resource: &Resource) -> String {
    let name = if resource.label.is_empty() { resource.name() } else { &resource.label };
    format!("{}/{name}", resource.schema.kind)
}

fn is_export(definitions: &Definitions) -> bool {
    VERSIONS.iter().any(|field| field_in(&definitions.json, field).is_some())
}

/// Lists are joined, and of other values the first stays.
fn merge(fields: &mut Vec<(String, Value)>, name: &str, value: &Value) {
    match (fields.iter_mut().find(|(known, _)| known == name), value) {
        (None, _) => fields.push((name.into(), value.clone())),
        (Some((_, Value::List(items))), Value::List(more)) => items.extend_from_slice(more),
        (Some((_, Value::Nested(inner))), Value::Nested(more)) => {
            more.iter().for_each(|(name, value)| merge(inner, name, value));
        }
        _ => {}
    }
}

/// For an error in a Secret.
fn without_values(error: &ReadError) -> ReadError {
    use ReadErrorKind::*;
    let hidden = || Found::Json("what the Secret has".into());
    match error.kind() {
        Within { section, index, error } => without_values(error).within(section, *index),
        WrongField { field, wanted, .. } => {
            WrongField { field: field.clone(), wanted: *wanted, found: hidden() }.into()
        }
        NotAnObject(_) => NotAnObject(hidden()).into(),
        NameTooLong { bytes, .. } => NameTooLong { start: String::new(), bytes: *bytes }.into(),
        _ => error.clone(),
    }
}
