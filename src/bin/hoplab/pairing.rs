//! Finds the vhost that a file is about where it names none, so that `diff` compares like with like.

use super::input::{Form, Source};
use super::output::warn;
use hoplab::document::Vhost;
use hoplab::topology::Name;
use std::rc::Rc;

/// Names the vhost of each side that has no name. Returns the only vhost to compare, if there is one.
pub fn pair(old: &mut Source, new: &mut Source, asked: Option<&str>) -> Option<Name> {
    // Whether text stays in `/` depends on where the other side ends up.
    let (first, second) = if old.form == Form::Text { (new, old) } else { (old, new) };
    let names = [adopt_name(first, second, asked), adopt_name(second, first, asked)];
    asked.map(Name::from).or(names.into_iter().flatten().next())
}

/// Returns the name that `own` takes, if it takes one.
fn adopt_name(own: &mut Source, other: &Source, asked: Option<&str>) -> Option<Name> {
    if own.names_vhost {
        return None;
    }
    let others = &other.import.document.vhosts;
    // Text with no `vhost` line is how one writes `/`. Every broker has that, if only an empty one.
    let is_meant =
        |it: &Rc<Vhost>| *it.name == *Vhost::DEFAULT && (asked.is_none() || !it.is_empty());
    if own.form == Form::Text && others.iter().any(is_meant) {
        return None;
    }
    let used: Vec<_> = others.iter().filter(|it| !it.is_empty()).collect();
    let name = match (asked, &used[..]) {
        (Some(name), _) => Name::from(name),
        (None, [only]) => only.name.clone(),
        (None, _) => return None,
    };
    if *name == *Vhost::DEFAULT {
        return None;
    }
    if asked.is_none() {
        warn(format!("{} names no vhost, so it is compared with “{name}”.", own.name));
    }
    Rc::make_mut(&mut own.import.document.vhosts[0]).name = name.clone();
    for (vhost, _) in &mut own.import.findings {
        *vhost = name.clone();
    }
    Some(name)
}
