//! Which vhost a question is about.

use super::{Document, Vhost, VhostError};
use std::rc::Rc;

impl Document {
    /// The vhost of this name.
    pub fn vhost(&self, name: &str) -> Result<&Rc<Vhost>, VhostError> {
        self.vhosts.iter().find(|vhost| *vhost.name == *name).ok_or_else(|| {
            let known = self.vhosts.iter().map(|vhost| vhost.name.to_string()).collect();
            VhostError::NotFound { name: name.into(), known }
        })
    }

    /// The one that is named. Otherwise the only one that `fits`, or `/` if that is among several.
    pub fn choose_vhost(
        &self,
        name: Option<&str>,
        fits: &dyn Fn(&Vhost) -> bool,
    ) -> Result<&Rc<Vhost>, VhostError> {
        if let Some(name) = name {
            return self.vhost(name);
        }
        let fitting: Vec<_> = self.vhosts.iter().filter(|it| fits(it)).collect();
        match fitting[..] {
            [] => Ok(&self.vhosts[0]),
            [only] => Ok(only),
            _ => match fitting.iter().find(|vhost| &*vhost.name == Vhost::DEFAULT) {
                Some(default) => Ok(default),
                None => {
                    let names = fitting.iter().map(|vhost| vhost.name.to_string()).collect();
                    Err(VhostError::Ambiguous(names))
                }
            },
        }
    }

    /// The one to show first: `/` or else the first that holds anything.
    pub(crate) fn main_vhost(&self) -> usize {
        let position = |is_it: &dyn Fn(&Vhost) -> bool| {
            self.vhosts.iter().position(|it| !it.is_empty() && is_it(it))
        };
        position(&|it| &*it.name == Vhost::DEFAULT).or_else(|| position(&|_| true)).unwrap_or(0)
    }

    /// The position of the one that is named. With no name it is the first, which is how a link
    /// says which, unless that is empty.
    pub(crate) fn vhost_to_show(&self, name: Option<&str>) -> Result<usize, VhostError> {
        match name {
            Some(name) => {
                let wanted = self.vhost(name)?;
                Ok(self.vhosts.iter().position(|vhost| Rc::ptr_eq(vhost, wanted)).unwrap_or(0))
            }
            None if self.vhosts[0].is_empty() => Ok(self.main_vhost()),
            None => Ok(0),
        }
    }

    /// The one that is named, or else the one in which a message to this exchange could be meant.
    pub fn vhost_with_exchange(
        &self,
        name: Option<&str>,
        exchange: &str,
    ) -> Result<&Rc<Vhost>, VhostError> {
        self.choose_vhost(name, &|it| it.uses_exchange(exchange))
    }
}

impl Vhost {
    /// Whether a message that is published to an exchange of this name could be meant for it.
    pub fn uses_exchange(&self, name: &str) -> bool {
        let is_bound = || self.bindings.iter().any(|binding| *binding.source == *name);
        !self.is_empty() && (self.any_exchange(name).is_some() || is_bound())
    }

    /// Whether it has no nodes, groups, notes, bindings or policies.
    pub fn is_empty(&self) -> bool {
        let has_nodes = self.nodes().chain(self.annotations()).next().is_some();
        !has_nodes && self.bindings.is_empty() && self.policies.is_empty()
    }
}
