//! Topologies that are kept for Kubernetes: the resources of the messaging topology operator, and
//! definitions files in ConfigMaps and Secrets. All become one definitions file, which is then read
//! like any other. Only the command line has this.

mod assembly;
mod embedded;
mod manifests;
mod operator;
mod places;
mod resource;
mod schema;
mod yaml;

pub use places::{Place, Places};

use super::Import;
use crate::topology::Name;
use assembly::Assembly;
use manifests::Manifests;

/// The extensions of the files in a folder that are looked at. The last two are only named.
pub const EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "tf", "sh"];

const NO_TOPOLOGY: &str = "there is no topology here: no resource of the messaging topology \
    operator (rabbitmq.com/v1beta1), and no definitions in a ConfigMap or a Secret. For a chart or \
    its values, read what helm template prints.";

/// One of the files that together hold a topology.
pub struct File {
    /// What findings and errors call it.
    pub name: String,
    /// Its content.
    pub text: String,
}

/// How to read them.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Only the resources of these clusters, each as `NAME` or `NAMESPACE/NAME`.
    pub clusters: &'a [String],
    /// Whether definitions that cannot be opened may still get a verdict, and an empty document.
    pub judges_unopened: bool,
}

/// What the files hold.
pub struct Topology {
    /// It has a verdict on an import only if all of it came from definitions.
    pub import: Import,
    /// Where each part is written.
    pub places: Places,
    /// What may hold a further part, and was not read.
    pub unread: Vec<Error>,
}

/// Why something was not read. None repeats a value of a Secret.
#[derive(Debug)]
pub enum Error {
    /// The cause is on this line.
    At(Place, String),
    /// The cause is this file.
    InFile(Name, String),
    /// The cause is in no one file.
    Whole(String),
}

impl Error {
    /// In words. `whole` is the name of the file or the folder that was to be read.
    pub fn describe(&self, whole: &str) -> String {
        match self {
            Error::At(Place { file, line }, cause) => format!("{file}: line {line}: {cause}"),
            Error::InFile(file, cause) => format!("{file}: {cause}"),
            Error::Whole(cause) => format!("{whole}: {cause}"),
        }
    }
}

/// An error in the file at hand.
struct Fault {
    line: usize,
    cause: String,
}

impl Fault {
    fn new(line: usize, cause: impl Into<String>) -> Fault {
        Fault { line, cause: cause.into() }
    }

    fn in_file(self, file: &Name) -> Error {
        Error::At(Place { file: file.clone(), line: self.line }, self.cause)
    }
}

/// Reads the files as one topology, and passes over the resources that are no part of it.
pub fn read(files: &[File], options: Options) -> Result<Topology, Error> {
    let Manifests { mut resources, definitions, secrets, unread } = Manifests::of(files)?;
    if resources.is_empty() && definitions.is_empty() {
        return Err(unread.into_iter().next().unwrap_or(Error::Whole(NO_TOPOLOGY.into())));
    }
    resource::keep_one_cluster(&mut resources, options.clusters)?;
    let mut assembly = Assembly::default();
    // A node loads its definitions before the operator can reach it.
    for part in &definitions {
        assembly.add_definitions(part);
    }
    operator::declare_all(&resources, &secrets, &mut assembly)?;
    let (import, places) = assembly.finish(&definitions, options.judges_unopened)?;
    Ok(Topology { import, places, unread })
}
