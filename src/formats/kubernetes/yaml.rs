//! YAML as `kubectl` reads it, with the line of each value.

use super::Fault;
use crate::topology::{Map, Value};
use saphyr_parser::{Event, Parser, ScalarStyle, Tag};
use std::rc::Rc;

/// How much all aliases together may stand for. A few lines can otherwise stand for gigabytes.
pub(super) const ALIAS_BYTES: usize = 32 << 20;
/// What a value counts for, besides its text.
const NODE_BYTES: usize = 32;
const MAX_DEPTH: usize = 100;

pub(super) const TEMPLATE: &str = "this is a Helm template that has not been rendered. Render the \
    chart first, as in: helm template CHART | hoplab check -";

/// A value, which an alias shares with its anchor.
#[derive(Clone)]
pub(super) struct Node {
    /// From 1. For a field's value, it is the line of the field's name.
    pub line: usize,
    content: Rc<Content>,
    /// With its aliases written out.
    bytes: usize,
    depth: usize,
}

enum Content {
    Scalar { value: Value, is_literal: bool },
    List(Vec<Node>),
    Fields { fields: Map<String, Node>, repeated: Option<(String, usize)> },
}

impl Node {
    /// A null counts as absent, as it does to Kubernetes.
    pub fn get(&self, field: &str) -> Option<&Node> {
        let Content::Fields { fields, .. } = &*self.content else { return None };
        fields.get(field).filter(|node| node.scalar() != Some(&Value::Null))
    }

    pub fn text_of(&self, field: &str) -> Option<&str> {
        self.get(field)?.text()
    }

    pub fn scalar(&self) -> Option<&Value> {
        if let Content::Scalar { value, .. } = &*self.content { Some(value) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        self.scalar()?.as_text()
    }

    /// Whether it is a block after `|`, whose lines are those of the file.
    pub fn is_literal(&self) -> bool {
        matches!(*self.content, Content::Scalar { is_literal: true, .. })
    }

    pub fn items(&self) -> &[Node] {
        if let Content::List(items) = &*self.content { items } else { &[] }
    }

    pub fn fields(&self) -> Vec<(&str, &Node)> {
        let Content::Fields { fields, .. } = &*self.content else { return Vec::new() };
        fields.iter().map(|(name, node)| (name.as_str(), node)).collect()
    }

    /// The first field that is written twice, and the line of the second time.
    pub fn repeated(&self) -> Option<&(String, usize)> {
        if let Content::Fields { repeated, .. } = &*self.content { repeated.as_ref() } else { None }
    }

    /// The line of the first string in it that is a part of a template.
    pub fn template_line(&self) -> Option<usize> {
        match &*self.content {
            Content::Scalar { value, .. } => is_template(value.as_text()?).then_some(self.line),
            Content::List(items) => items.iter().find_map(Node::template_line),
            Content::Fields { fields, .. } => fields.values().find_map(Node::template_line),
        }
    }

    pub fn to_value(&self) -> Value {
        match &*self.content {
            Content::Scalar { value, .. } => value.clone(),
            Content::List(items) => Value::List(items.iter().map(Node::to_value).collect()),
            Content::Fields { fields, .. } => Value::Nested(
                fields.iter().map(|(name, it)| (name.clone(), it.to_value())).collect(),
            ),
        }
    }
}

/// Whether it has an action of Go's templates, such as `{{ .Values.name }}` or `{{- end }}`.
pub(super) fn is_template(text: &str) -> bool {
    text.split("{{").skip(1).any(|action| {
        action.starts_with([' ', '-', '.', '$']) || action.contains(" .") && action.contains("}}")
    })
}

/// The documents of a file. What their aliases stand for is taken from `alias_bytes`.
pub(super) fn parse(text: &str, alias_bytes: &mut usize) -> Result<Vec<Node>, Fault> {
    let mut builder = Builder { alias_bytes, anchors: Map::default(), open: Vec::new() };
    builder.documents(text).map_err(|fault| {
        let is_action = |line: &str| !line.trim_start().starts_with('#') && is_template(line);
        // Rendered YAML has braces too, in the rules of alerts for one, but not outside strings.
        let is_bare =
            |line: &str| line.split("{{").next().is_some_and(|it| !it.contains(['"', '\'']));
        let mut lines = text.lines().zip(1..);
        let action =
            lines.find(|(line, at)| is_action(line) && (is_bare(line) || *at == fault.line));
        action.map_or(fault, |(_, line)| Fault::new(line, TEMPLATE))
    })
}

struct Builder<'a> {
    alias_bytes: &'a mut usize,
    anchors: Map<usize, Node>,
    /// The lists and mappings that have not ended yet, the innermost last.
    open: Vec<Open>,
}

struct Open {
    line: usize,
    anchor: usize,
    /// For a mapping, names and values in turn.
    children: Vec<Node>,
}

impl Builder<'_> {
    fn documents(&mut self, text: &str) -> Result<Vec<Node>, Fault> {
        let mut documents = Vec::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                // What follows would quote the file, which may be a Secret.
                let cause = error.info().split(['`', '"']).next().unwrap_or_default();
                let cause = cause.trim_end_matches([' ', ':']);
                Fault::new(error.marker().line(), format!("not valid YAML: {cause}"))
            })?;
            let Some(node) = self.take(event, span.start.line())? else { continue };
            match self.open.last_mut() {
                Some(parent) => parent.children.push(node),
                None => documents.push(node),
            }
        }
        Ok(documents)
    }

    /// Gives the value that the event completes, if any.
    fn take(&mut self, event: Event, line: usize) -> Result<Option<Node>, Fault> {
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let value = scalar(&text, style, tag.as_deref());
                let content = Content::Scalar { value, is_literal: style == ScalarStyle::Literal };
                (
                    Node {
                        line,
                        content: content.into(),
                        bytes: NODE_BYTES + text.len(),
                        depth: 0,
                    },
                    anchor,
                )
            }
            Event::Alias(anchor) => (self.alias(anchor, line)?, 0),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                self.open.push(Open { line, anchor, children: Vec::new() });
                return check_depth(self.open.len(), line).map(|()| None);
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { line, anchor, children }) = self.open.pop() else {
                    return Ok(None);
                };
                let bytes = NODE_BYTES + children.iter().map(|it| it.bytes).sum::<usize>();
                let depth = 1 + children.iter().map(|it| it.depth).max().unwrap_or(0);
                check_depth(depth, line)?;
                let is_list = event == Event::SequenceEnd;
                let content = if is_list { Content::List(children) } else { mapping(&children)? };
                (Node { line, content: content.into(), bytes, depth }, anchor)
            }
            _ => return Ok(None),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    fn alias(&mut self, anchor: usize, line: usize) -> Result<Node, Fault> {
        let Some(node) = self.anchors.get(&anchor) else {
            return Err(Fault::new(line, "this alias is inside the value that it stands for"));
        };
        let Some(left) = self.alias_bytes.checked_sub(node.bytes) else {
            let limit = ALIAS_BYTES >> 20;
            return Err(Fault::new(
                line,
                format!("the aliases stand for over the limit of {limit} MB"),
            ));
        };
        *self.alias_bytes = left;
        Ok(Node { line, ..node.clone() })
    }
}

fn check_depth(depth: usize, line: usize) -> Result<(), Fault> {
    if depth > MAX_DEPTH {
        return Err(Fault::new(line, format!("this is nested over the limit of {MAX_DEPTH} deep")));
    }
    Ok(())
}

fn mapping(children: &[Node]) -> Result<Content, Fault> {
    let mut fields = Map::<String, Node>::default();
    let mut repeated = None;
    let mut merged = Vec::new();
    for [key, value] in children.as_chunks().0 {
        let name = match key.scalar() {
            Some(Value::Text(name)) => name.clone(),
            Some(other) => other.to_string(),
            None => return Err(Fault::new(key.line, "a field's name must be a string")),
        };
        if name == "<<" {
            merged.extend(value.fields());
            merged.extend(value.items().iter().flat_map(Node::fields));
        } else if fields.insert(name.clone(), Node { line: key.line, ..value.clone() }).is_some() {
            repeated.get_or_insert((name, key.line));
        }
    }
    for (name, value) in merged {
        fields.entry(name.into()).or_insert_with(|| value.clone());
    }
    Ok(Content::Fields { fields, repeated })
}

/// Kubernetes follows YAML 1.1, where `yes` is true and `010` is 8.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    let is_text = match tag.filter(|tag| tag.is_yaml_core_schema()) {
        Some(tag) => !matches!(tag.suffix.as_str(), "int" | "float" | "bool" | "null"),
        None => style != ScalarStyle::Plain,
    };
    match text {
        _ if is_text => text.into(),
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => {
            true.into()
        }
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => {
            false.into()
        }
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Value> {
    /// Up to here a decimal holds every whole number.
    const EXACT: f64 = (1u64 << 53) as f64;
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let sign = if text.starts_with('-') { -1 } else { 1 };
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)] {
        let rest = digits.strip_prefix(prefix).filter(|rest| !rest.starts_with(['-', '+']));
        if let Some(whole) = rest.and_then(|rest| i64::from_str_radix(rest, radix).ok()) {
            return Some(Value::Int(sign * whole));
        }
    }
    let decimal = digits.parse::<f64>().ok().filter(|it| it.is_finite())? * sign as f64;
    // Helm prints 86400000 as 8.64e+07, and the operator sends that on as a whole number.
    let is_whole = decimal.fract() == 0.0 && decimal.abs() <= EXACT;
    Some(if is_whole { Value::Int(decimal as i64) } else { Value::Float(decimal) })
}
