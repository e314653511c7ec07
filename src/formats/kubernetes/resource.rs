//! A resource of the messaging topology operator, checked as Kubernetes checks it.

use super::places::Place;
use super::schema::{CLUSTER, COMMON, Schema};
use super::yaml::{Node, TEMPLATE};
use super::{Error, Fault};
use crate::document::Vhost;
use crate::explain::nearest_name;
use crate::topology::{Name, Table};

pub(super) struct Resource {
    pub schema: &'static Schema,
    pub place: Place,
    /// Its name to Kubernetes. That to the broker is in the `spec`.
    pub label: String,
    pub namespace: Option<String>,
    pub spec: Node,
}

/// The broker that a resource is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Cluster {
    /// That of a `RabbitmqCluster`, or of the Secret that says how to connect.
    pub name: String,
    /// Manifests often leave it to whoever applies them.
    pub namespace: Option<String>,
}

impl Cluster {
    fn is_called(&self, name: &str) -> bool {
        name == self.name || name == self.title()
    }

    fn title(&self) -> String {
        self.namespace.as_ref().map_or(self.name.clone(), |it| format!("{it}/{}", self.name))
    }
}

impl Resource {
    pub fn new(schema: &'static Schema, object: &Node, place: Place) -> Result<Resource, Fault> {
        let kind = schema.kind;
        let Some(spec) = object.get("spec") else {
            return Err(Fault::new(object.line, format!("this {kind} has no “spec”")));
        };
        if let Some(line) = spec.template_line() {
            return Err(Fault::new(line, TEMPLATE));
        }
        let mut mappings = std::iter::once(spec).chain(spec.fields().into_iter().map(|it| it.1));
        if let Some((name, line)) = mappings.find_map(Node::repeated) {
            return Err(Fault::new(*line, format!("“{name}” is written twice. Remove one.")));
        }
        for (name, shape, _) in schema.fields.iter().chain(&COMMON) {
            if let Some(node) = spec.get(name).filter(|node| !shape.fits(node)) {
                return Err(Fault::new(node.line, format!("“{name}” must be {}", shape.noun())));
            }
        }
        if let Some(name) = schema.required.iter().find(|name| spec.get(name).is_none()) {
            let cause = format!(
                "the “spec” of this {kind} has no “{name}”. If it is a patch, apply it first, as \
                 in: kubectl kustomize FOLDER | hoplab check -"
            );
            return Err(Fault::new(spec.line, cause));
        }
        let metadata = |field| Some(object.get("metadata")?.text_of(field)?.to_string());
        let label = metadata("name").unwrap_or_default();
        Ok(Resource { schema, place, label, namespace: metadata("namespace"), spec: spec.clone() })
    }

    pub fn name(&self) -> &str {
        self.spec.text_of("name").unwrap_or_default()
    }

    pub fn vhost(&self) -> &str {
        let field = if self.schema.kind == "Vhost" { "name" } else { "vhost" };
        self.spec.text_of(field).filter(|name| !name.is_empty()).unwrap_or(Vhost::DEFAULT)
    }

    pub fn cluster(&self) -> Option<Cluster> {
        let reference = self.spec.get(CLUSTER)?;
        let by_secret = || reference.get("connectionSecret")?.text_of("name");
        let name = reference.text_of("name").filter(|it| !it.is_empty()).or_else(by_secret)?;
        let namespace = reference.text_of("namespace").filter(|it| !it.is_empty());
        Some(Cluster {
            name: name.into(),
            namespace: namespace.or(self.namespace.as_deref()).map(String::from),
        })
    }

    /// The fields that a definitions file has too, by their names there.
    pub fn settings(&self) -> Table {
        let copied = self.schema.fields.iter().filter(|(_, _, name)| !name.is_empty());
        copied
            .filter_map(|(field, _, name)| Some((*name, self.spec.get(field)?.to_value())))
            .collect()
    }

    /// The line of each field that the operator does not have, and what to say of it.
    pub fn unknown_fields(&self) -> Vec<(usize, String)> {
        let known: Vec<Name> =
            self.schema.fields.iter().chain(&COMMON).map(|it| it.0.into()).collect();
        let mut unknown = Vec::new();
        for (field, node) in self.spec.fields() {
            if known.iter().any(|name| **name == *field) {
                continue;
            }
            let advice = match nearest_name(field, &mut known.iter()) {
                _ if field.starts_with("x-") => "Move it into “arguments”.".into(),
                Some(meant) => format!("Write “{meant}”."),
                None => "Remove it.".into(),
            };
            let kind = self.schema.kind;
            let message = format!(
                "The operator's {kind} has no field “{field}”. Kubernetes refuses the resource or \
                 drops the field, and Hoplab drops it. {advice}"
            );
            unknown.push((node.line, message));
        }
        unknown
    }
}

/// Keeps the resources of the `chosen` clusters. With none chosen, all must be of one.
pub(super) fn keep_one_cluster(
    resources: &mut Vec<Resource>,
    chosen: &[String],
) -> Result<(), Error> {
    let mut firsts = crate::topology::Map::<Cluster, Place>::default();
    for resource in resources.iter() {
        if let Some(cluster) = resource.cluster() {
            firsts.entry(cluster).or_insert_with(|| resource.place.clone());
        }
    }
    let all: Vec<Cluster> = firsts.keys().cloned().collect();
    let placed: crate::topology::Set<&str> =
        all.iter().filter(|it| it.namespace.is_some()).map(|it| it.name.as_str()).collect();
    firsts.retain(|cluster, _| {
        cluster.namespace.is_some() || !placed.contains(cluster.name.as_str())
    });
    let titles: Vec<_> =
        firsts.iter().map(|(it, place)| format!("“{}” ({place})", it.title())).collect();
    let titles = crate::topology::listed(&titles);

    if chosen.is_empty() && firsts.len() > 1 {
        return Err(Error::Whole(format!(
            "the resources are for {} clusters: {titles}. Choose one with --cluster NAME, or repeat \
             that for names that mean one broker.",
            firsts.len()
        )));
    }
    let is_unknown = |name: &&String| !all.is_empty() && !all.iter().any(|it| it.is_called(name));
    if let Some(name) = chosen.iter().find(is_unknown) {
        return Err(Error::Whole(format!(
            "no resource is for the cluster “{name}”, only for {titles}"
        )));
    }
    let is_chosen = |cluster: Cluster| {
        // One without a namespace may be applied in any.
        let is_anywhere = |name: &str| {
            cluster.namespace.is_none() && name.rsplit('/').next() == Some(&cluster.name)
        };
        chosen.iter().any(|name| cluster.is_called(name) || is_anywhere(name))
    };
    resources.retain(|resource| chosen.is_empty() || resource.cluster().is_none_or(is_chosen));
    Ok(())
}
