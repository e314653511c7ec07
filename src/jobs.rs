//! Work from text to text that few visits need, so the page's own wasm leaves its code out.
//!
//! The editor only describes a [`Job`]. The page then fetches another wasm to run it: the painter for
//! a picture, and otherwise the engine. Nothing that the editor or the player reaches may run a job,
//! or the code comes back in.

use crate::compare::{expectations::verdicts, page};
use crate::document::{Document, Vhost, VhostError};
use crate::export::{Animation, Format, Shared, pretty, read_view, write_view};
use crate::formats::fields::{Fields, Object, list, parse_json};
use crate::formats::{Judgement, ReadError, code, definitions, import, read_document, text};
use crate::scene::{Sketch, View, mermaid, svg};
use crate::topology::Value;
use std::fmt;
use std::rc::Rc;

/// Something to be worked out, with all that it needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    /// What to do.
    pub task: Task,
    /// What to do it with. Each task says what it takes. Documents are in either form.
    pub inputs: Vec<String>,
}

/// What a job does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Writes a Java program. It takes a document of one vhost.
    Java,
    /// The same, in Python.
    Python,
    /// Draws a picture. It takes a document of one vhost, and a [`View`] of that.
    Svg,
    /// The same, with messages that travel.
    Animation,
    /// The same, as a Mermaid flowchart.
    Mermaid,
    /// Gives a verdict on each expectation. It takes a document of one vhost.
    Expectations,
    /// Gives what Compare shows. It takes the old document, the new, and the name of its vhost on show.
    Compare,
    /// Gives the [`Judgement`] on a document, which it takes as it was opened.
    Judge,
    /// Says where a broker would not import an export as it is shown. It takes the export's JSON,
    /// and gives a list of sentences.
    Cautions,
    /// Gives what is [`Shared`] of a document. It takes the document's JSON, and the choices.
    Share,
}

const TASKS: [(Task, &str); 10] = [
    (Task::Java, "java"),
    (Task::Python, "python"),
    (Task::Judge, "judge"),
    (Task::Cautions, "cautions"),
    (Task::Share, "share"),
    (Task::Svg, "svg"),
    (Task::Animation, "animation"),
    (Task::Mermaid, "mermaid"),
    (Task::Expectations, "expectations"),
    (Task::Compare, "compare"),
];

/// Why a job has no answer.
#[derive(Debug)]
pub enum JobError {
    /// It is no job of this release, as when a page was open while its site was updated.
    Unknown,
    /// One of its documents cannot be read.
    Read(ReadError),
    /// Its document lacks the vhost.
    Vhost(VhostError),
}

impl Job {
    /// Whether it is for [`Job::draw`], and not for [`Job::work_out`].
    pub fn is_picture(&self) -> bool {
        matches!(self.task, Task::Svg | Task::Animation | Task::Mermaid)
    }

    /// Gives the answer to any job.
    pub fn run(&self) -> Result<String, JobError> {
        if self.is_picture() { self.draw() } else { self.work_out() }
    }

    /// The painter's jobs.
    pub fn draw(&self) -> Result<String, JobError> {
        let [source, view] = self.inputs.as_slice() else { return Err(JobError::Unknown) };
        let document = definitions::read_unjudged(source)?.document;
        let (vhost, title, view) = (&document.vhosts[0], document.name(), read_view(view)?);
        let sketch = Sketch::new(vhost, &view);
        match self.task {
            Task::Svg => Ok(svg::write(&sketch.finish(), title)),
            Task::Animation => Ok(Animation::new(vhost, sketch, title).svg),
            Task::Mermaid => Ok(mermaid::write(&sketch.finish())),
            _ => Err(JobError::Unknown),
        }
    }

    /// The engine's jobs.
    pub fn work_out(&self) -> Result<String, JobError> {
        match (self.task, self.inputs.as_slice()) {
            (Task::Java, [source, ..]) => Ok(code::java(&read_document(source)?.vhosts[0])),
            (Task::Python, [source, ..]) => Ok(code::python(&read_document(source)?.vhosts[0])),
            (Task::Expectations, [source]) => Ok(verdicts(&read_document(source)?.vhosts[0])),
            (Task::Judge, [source]) => Ok(Judgement::from(import(source)?).to_json()),
            (Task::Cautions, [export]) => {
                let cautions = definitions::cautions_on_export(&parse_json(export)?);
                Ok(list(cautions.iter().map(String::as_str)).to_string())
            }
            (Task::Share, [json, choices]) => {
                let document = definitions::read_unjudged(json)?.document;
                Ok(Shared::make(&document, choices)?.into_json())
            }
            (Task::Compare, [old, new, vhost]) => {
                Ok(page::answer(read_document(old)?, read_document(new)?, vhost)?.to_string())
            }
            _ => Err(JobError::Unknown),
        }
    }

    /// As it passes from one wasm to the other.
    pub fn into_json(self) -> String {
        let name = TASKS.iter().find(|(task, _)| *task == self.task).map_or("", |(_, name)| name);
        let inputs = Value::List(self.inputs.into_iter().map(Value::Text).collect());
        Value::from(Object::default().with("task", name).with("inputs", inputs)).to_string()
    }

    /// The opposite of [`Job::into_json`].
    pub fn from_json(json: &str) -> Result<Job, JobError> {
        let mut fields = Fields::of(parse_json(json)?)?;
        let name = fields.name("task")?;
        let (task, _) =
            TASKS.iter().find(|(_, known)| **known == *name).ok_or(JobError::Unknown)?;
        Ok(Job { task: *task, inputs: fields.texts("inputs")? })
    }
}

/// An export, or the way to it.
pub enum Written {
    /// The text.
    Now(String),
    /// The job whose answer is the text.
    Later(Job),
}

impl Format {
    /// Definitions and text hold the whole document. The others hold one vhost, or its picture.
    pub fn write(self, document: &Document, vhost: &Rc<Vhost>, view: &View) -> Written {
        let task = match self {
            Format::Definitions => {
                return Written::Now(pretty(definitions::write_for_broker(document)));
            }
            Format::Text => return Written::Now(text::write(document)),
            Format::Mermaid => Task::Mermaid,
            Format::Svg => Task::Svg,
            Format::Java => Task::Java,
            Format::Python => Task::Python,
        };
        let source = definitions::write(&document.only(vhost)).to_string();
        Written::Later(Job { task, inputs: vec![source, write_view(view)] })
    }
}

impl From<ReadError> for JobError {
    fn from(cause: ReadError) -> JobError {
        JobError::Read(cause)
    }
}

impl From<VhostError> for JobError {
    fn from(cause: VhostError) -> JobError {
        JobError::Vhost(cause)
    }
}

impl fmt::Display for JobError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            JobError::Unknown => f.write_str("Hoplab has been updated, so reload the page"),
            JobError::Read(cause) => cause.fmt(f),
            JobError::Vhost(cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for JobError {}
