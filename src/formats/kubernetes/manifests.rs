//! Sorts out what files hold: the operator's resources, definitions, and what is passed over.

use super::embedded::Definitions;
use super::places::Place;
use super::resource::Resource;
use super::schema::{CLUSTER, SCHEMAS};
use super::yaml::{self, Node, TEMPLATE};
use super::{Error, Fault, File};
use crate::formats::{foreign, without_bom};
use crate::topology::{Map, Name};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// The other kinds of `rabbitmq.com`.
const NO_TOPOLOGY: [&str; 5] =
    ["RabbitmqCluster", "User", "Permission", "TopicPermission", "SchemaReplication"];
/// What a kustomization can do that changes a topology.
const CHANGES: [&str; 6] = [
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "replacements",
    "components",
    "helmCharts",
];

#[derive(Default)]
pub(super) struct Manifests {
    pub resources: Vec<Resource>,
    pub definitions: Vec<Definitions>,
    pub secrets: Secrets,
    /// What may hold a part of the topology, and is not read.
    pub unread: Vec<Error>,
}

/// By the name of the Secret and the key: each value, with its namespace.
#[derive(Default)]
pub(super) struct Secrets(Map<(String, String), Vec<InNamespace>>);

type InNamespace = (Option<String>, String);

impl Secrets {
    pub fn get(&self, namespace: Option<&str>, name: &str, key: &str) -> Option<&str> {
        let values = self.0.get(&(name.to_string(), key.to_string()))?;
        let exact = values.iter().find(|(own, _)| own.as_deref() == namespace);
        let possible = || values.iter().find(|(own, _)| own.is_none() || namespace.is_none());
        exact.or_else(possible).map(|(_, value)| value.as_str())
    }
}

impl Manifests {
    pub fn of(files: &[File]) -> Result<Manifests, Error> {
        let mut manifests = Manifests::default();
        let mut alias_bytes = yaml::ALIAS_BYTES;
        for file in files {
            let name = Name::from(file.name.as_str());
            let added = manifests.file(&name, without_bom(&file.text), &mut alias_bytes);
            added.map_err(|fault| fault.in_file(&name))?;
        }
        Ok(manifests)
    }

    fn file(&mut self, file: &Name, text: &str, alias_bytes: &mut usize) -> Result<(), Fault> {
        let extension = file.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let language = foreign::refusal(text);
        let is_script = matches!(extension.as_str(), "tf" | "sh");
        let is_yaml = matches!(extension.as_str(), "yaml" | "yml");
        // YAML may well hold a script, such as the command of a container.
        if let Some(refusal) = language.filter(|it| *it != foreign::KUBERNETES)
            && (is_script && text.contains("rabbitmq")
                || text.contains("asyncapi") && !text.contains("apiVersion"))
        {
            self.unread.push(Error::InFile(file.clone(), refusal.into()));
            return Ok(());
        }
        if is_script {
            return Ok(());
        }
        let place = Place { file: file.clone(), line: 1 };
        if !is_yaml && let Some(definitions) = Definitions::of_file(text, place)? {
            self.definitions.push(definitions);
        } else if extension != "json" || text.contains("\"apiVersion\"") {
            for document in yaml::parse(text, alias_bytes)? {
                self.object(file, &document)?;
            }
        }
        Ok(())
    }

    fn object(&mut self, file: &Name, object: &Node) -> Result<(), Fault> {
        let kind = object.text_of("kind").unwrap_or_default();
        let version = object.text_of("apiVersion").unwrap_or_default();
        let place = Place { file: file.clone(), line: object.line };
        if let Some((name, line)) =
            object.repeated().filter(|it| it.0 == "apiVersion" || it.0 == "kind" || it.0 == "spec")
        {
            let cause =
                format!("“{name}” is written twice. Put a line of --- between two resources.");
            return Err(Fault::new(*line, cause));
        }
        let items = object.get("items").filter(|_| kind.ends_with("List")).unwrap_or(object);
        for item in items.items() {
            self.object(file, item)?;
        }
        let is_ours = version.starts_with("rabbitmq.com/");
        match SCHEMAS.iter().find(|schema| schema.kind.eq_ignore_ascii_case(kind)) {
            Some(schema) if is_ours && schema.kind == kind => {
                self.resources.push(Resource::new(schema, object, place)?);
            }
            Some(schema) if is_ours => {
                return Err(Fault::new(
                    object.line,
                    format!("“kind” must be written {}", schema.kind),
                ));
            }
            Some(_) if object.get("spec").is_some_and(|spec| spec.get(CLUSTER).is_some()) => {
                let cause = "“apiVersion” must be the operator's, such as rabbitmq.com/v1beta1";
                return Err(Fault::new(object.line, cause));
            }
            None if is_ours && !NO_TOPOLOGY.contains(&kind) && !kind.ends_with("List") => {
                self.leave_unread(
                    place,
                    &format!("Hoplab knows no “kind” “{kind}” of rabbitmq.com"),
                );
            }
            Some(_) if version.starts_with("rabbitmq.") && version.contains("crossplane") => {
                self.leave_unread(place, "this is for Crossplane, which Hoplab does not read");
            }
            _ if version == "v1" && (kind == "ConfigMap" || kind == "Secret") => {
                self.data(object, kind == "Secret", file)?;
            }
            _ if kind == "Kustomization" && CHANGES.iter().any(|it| object.get(it).is_some()) => {
                let cause = "Hoplab does not apply a kustomization. For its result, run: kubectl \
                    kustomize FOLDER | hoplab check -";
                self.leave_unread(place, cause);
            }
            _ => {}
        }
        Ok(())
    }

    fn leave_unread(&mut self, place: Place, cause: &str) {
        self.unread.push(Error::At(place, cause.into()));
    }

    /// The values of a ConfigMap or a Secret.
    fn data(&mut self, object: &Node, is_secret: bool, file: &Name) -> Result<(), Fault> {
        let metadata = |field| object.get("metadata").and_then(|it| it.text_of(field));
        let [encoded, plain] =
            if is_secret { ["data", "stringData"] } else { ["binaryData", "data"] };
        let mut values = Map::<&str, (&Node, bool)>::default();
        for section in [encoded, plain] {
            for (key, node) in object.get(section).map(Node::fields).unwrap_or_default() {
                values.insert(key, (node, section == encoded));
            }
        }
        for (key, (node, is_encoded)) in values {
            let Some(written) = node.text() else { continue };
            let Some(text) = (if is_encoded { decode(written) } else { Some(written.into()) })
            else {
                if !Definitions::is_name_of_one(key) {
                    continue;
                }
                let cause = format!(
                    "“{key}” is not UTF-8 text in base64. If it is encrypted, decrypt it first."
                );
                return Err(Fault::new(
                    node.line,
                    if yaml::is_template(written) { TEMPLATE } else { &cause },
                ));
            };
            let has_lines = node.is_literal() && !is_encoded;
            let place = Place { file: file.clone(), line: node.line + usize::from(has_lines) };
            self.definitions
                .extend(Definitions::of_value(key, &text, place, has_lines, is_secret)?);
            if is_secret {
                let id = (metadata("name").unwrap_or_default().to_string(), key.to_string());
                self.secrets
                    .0
                    .entry(id)
                    .or_default()
                    .push((metadata("namespace").map(String::from), text));
            }
        }
        Ok(())
    }
}

fn decode(base64: &str) -> Option<String> {
    let unwrapped: String = base64.split_whitespace().collect();
    String::from_utf8(STANDARD.decode(unwrapped).ok()?).ok()
}
