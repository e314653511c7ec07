//! The statements `group` and `note`, read and written.
//!
//! Both name nodes that may be declared further down, so the names are settled last.

use super::read::{Expected, Reader};
use super::statement::Statement;
use super::tokens::Token;
use super::write::Text;
use crate::document::{Anchor, Colour, Group, Note, Vhost};
use crate::explain::nearest_name;
use crate::formats::error::{Declaration, Part, SyntaxError, Term};
use crate::formats::{ReadError, limits};
use crate::topology::{Kind, Map, Name, NodeId, Set, Value};

/// The kinds that a name may mean. A note is about the first that bears the name.
const NAMEABLE: [Kind; 8] = [
    Kind::Queue,
    Kind::Exchange,
    Kind::Producer,
    Kind::Consumer,
    Kind::Stomp,
    Kind::Shovel,
    Kind::Upstream,
    Kind::Group,
];

const CLOSED: &str = "closed";

/// A name in a `group` or a `note`.
pub(super) struct Mention {
    /// The position of its group or its note.
    position: usize,
    is_member: bool,
    /// What a mark such as `(queue)` says that it is.
    kind: Option<Kind>,
    name: Name,
    place: (usize, usize),
}

impl Mention {
    fn error(&self, error: SyntaxError) -> ReadError {
        ReadError::at(self.place.0, self.place.1, error)
    }
}

fn mark(kind: Kind) -> String {
    format!("({})", kind.as_str())
}

/// The kind that a word such as `(queue)` stands for.
fn marked_kind(word: &str) -> Option<Kind> {
    let word = word.strip_prefix('(')?.strip_suffix(')')?;
    NAMEABLE.into_iter().find(|kind| kind.as_str().eq_ignore_ascii_case(word))
}

/// What a vhost has that a name may mean.
struct Names(Set<NodeId>);

impl Names {
    fn of(vhost: &Vhost) -> Names {
        let mut nodes = vhost.mentioned_nodes();
        for group in vhost.groups.iter() {
            nodes.insert(group.id());
        }
        Names(nodes)
    }

    /// All that bear a name. No group is a member of another.
    fn bearers(&self, name: &Name, is_member: bool) -> Vec<NodeId> {
        let mut bearers = Vec::new();
        for kind in NAMEABLE {
            let node = kind.named(name);
            let is_there = self.0.contains(&node) || node.is_predeclared();
            if is_there && !(is_member && kind == Kind::Group) {
                bearers.push(node);
            }
        }
        bearers
    }

    /// What a mention means, which is never nothing.
    fn meant_by(&self, mention: &Mention) -> Result<Vec<NodeId>, ReadError> {
        let name = &mention.name;
        let meant = match mention.kind {
            Some(kind) => vec![kind.named(name)],
            None => self.bearers(name, mention.is_member),
        };
        let is_group = match mention.kind {
            Some(kind) => kind == Kind::Group,
            None => meant.is_empty() && self.0.contains(&Kind::Group.named(name)),
        };
        if is_group && mention.is_member {
            return Err(mention.error(SyntaxError::GroupInGroup(name.to_string())));
        }
        if meant.is_empty() {
            let nearest = nearest_name(name, &mut self.0.iter().map(|node| &node.name));
            let meant = nearest.map(|name| name.to_string());
            return Err(mention.error(SyntaxError::UnknownNode { name: name.to_string(), meant }));
        }
        Ok(meant)
    }
}

impl Reader {
    pub(super) fn group(&mut self, line: &mut Statement) -> Result<Expected, ReadError> {
        let name = self.new_name(Declaration::Group, line)?;
        if name.trim().is_empty() {
            return Err(line.error(SyntaxError::EmptyGroupName));
        }
        let colour = match line.text_option("colour").or_else(|| line.text_option("color")) {
            Some(typed) => Colour::named(&typed).ok_or_else(|| {
                line.unknown(Term::Colour, &typed, &Colour::ALL.map(Colour::as_str))
            })?,
            None => Colour::default(),
        };
        let is_closed = line.flag(CLOSED);
        // People point at the members, as at a destination.
        line.arrow();
        let mut words = line.words().into_iter();
        while let Some(first) = words.next() {
            let position = self.vhost.groups.len();
            self.mention(line, first, &mut words, (position, true))?;
        }
        self.vhost.groups.push(Group { name, colour, members: Vec::new(), is_closed });
        Ok(&["colour", CLOSED])
    }

    pub(super) fn note(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let text = line.prose(Part::NoteText)?;
        let position = self.vhost.notes.len();
        if line.arrow() {
            let first = line.next_token().ok_or_else(|| line.missing(Part::Node))?;
            let is_marked = !first.quoted && marked_kind(&first.text).is_some();
            let name = if is_marked { line.next_token() } else { None };
            self.mention(line, first, &mut name.into_iter(), (position, false))?;
        } else if line.next_token().is_some() {
            return Err(line.error(SyntaxError::NoteWithoutArrow));
        }
        self.vhost.notes.push(Note { name: Note::nth_name(position + 1), text, about: None });
        Ok(())
    }

    /// Reads a name, which is the word after `first` if that is a mark.
    fn mention(
        &mut self,
        line: &Statement,
        first: Token,
        rest: &mut dyn Iterator<Item = Token>,
        (position, is_member): (usize, bool),
    ) -> Result<(), ReadError> {
        let kind = if first.quoted { None } else { marked_kind(&first.text) };
        let word = match kind {
            Some(_) => rest.next().ok_or_else(|| line.missing(Part::Node))?,
            None => first,
        };
        let place = (line.number, word.column);
        limits::check_name(&word.text).map_err(|cause| ReadError::at(place.0, place.1, cause))?;
        self.mentions.push(Mention { position, is_member, kind, name: word.text.into(), place });
        Ok(())
    }
}

/// Gives the groups their members, and ties the notes.
pub(super) fn settle(vhost: &mut Vhost, mentions: &[Mention]) -> Result<(), ReadError> {
    if mentions.is_empty() {
        return Ok(());
    }
    let names = Names::of(vhost);
    let mut homes = Map::<NodeId, usize>::default();
    for mention in mentions {
        let meant = names.meant_by(mention)?;
        if !mention.is_member {
            vhost.notes.at_mut(mention.position).about = meant.into_iter().next();
            continue;
        }
        for node in meant {
            match homes.insert(node.clone(), mention.position) {
                None => vhost.groups.at_mut(mention.position).members.push(node),
                Some(home) if home == mention.position => {}
                Some(home) => {
                    let group = vhost.groups[home].name.to_string();
                    let (kind, name) = (node.kind, node.name.to_string());
                    return Err(mention.error(SyntaxError::InTwoGroups { kind, name, group }));
                }
            }
        }
    }
    Ok(())
}

impl Text {
    pub(super) fn annotations(&mut self, vhost: &Vhost) {
        if vhost.annotations().next().is_none() {
            return;
        }
        let names = Names::of(vhost);
        self.paragraph();
        for group in vhost.groups.iter() {
            self.line("group", &Anchor::Node(group.id())).name(&group.name);
            for member in &group.members {
                self.node(member, &names.bearers(&member.name, true));
            }
            let colour = format!("colour={}", group.colour.as_str());
            self.flag(group.colour != Colour::default(), &colour).flag(group.is_closed, CLOSED);
        }
        for note in vhost.notes.iter() {
            self.line("note", &Anchor::Node(note.id())).name(&note.text);
            if let Some(about) = &note.about {
                self.keyword("->").node(about, &names.bearers(&about.name, false));
            }
        }
    }

    /// With a mark, unless it alone bears its name.
    fn node(&mut self, node: &NodeId, bearers: &[NodeId]) {
        self.flag(bearers != std::slice::from_ref(node), &mark(node.kind));
        if node.name.eq_ignore_ascii_case(CLOSED) || marked_kind(&node.name).is_some() {
            self.keyword(&Value::from(&*node.name).to_string());
        } else {
            self.name(&node.name);
        }
    }
}
