use super::{Client, Comments, Density, Expectation, Group, List, Note, Origin};
use crate::broker::stomp::TOPIC_EXCHANGE;
use crate::topology::{Binding, Exchange, Extras, Kind, Map, Message, Name, NodeId, Policy, Queue};
use kurbo::Point;
use std::rc::Rc;

/// One virtual host's part of a document: a diagram of its own.
///
/// Things refer to each other by name, as on a broker, and so may refer to what is not there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vhost {
    /// As on the broker, where the default is `/`.
    pub name: Name,
    /// The fields of its entry in a definitions file that Hoplab only keeps, such as its
    /// description.
    pub extras: Extras,
    /// What its file said besides the topology.
    pub origin: Rc<Origin>,
    /// Those that it declares. See [`Vhost::any_exchange`] for those that every broker has.
    pub exchanges: List<Exchange>,
    /// Those that it declares, whether or not a broker would accept them.
    pub queues: List<Queue>,
    /// Either end of one may be missing.
    pub bindings: List<Binding>,
    /// Its policies, and after them its operator policies.
    pub policies: List<Policy>,
    /// The producers, consumers and STOMP clients that are drawn around it.
    pub clients: List<Client>,
    /// `stomp.default_topic_exchange`, where it is not `amq.topic`.
    pub stomp_topic_exchange: Option<Name>,
    /// Messages that the author offers to the reader.
    pub messages: List<Message>,
    /// What must hold of its routes. One that names what is deleted stays, and fails.
    pub expectations: List<Expectation>,
    /// Those on its statements, and at its end.
    pub comments: Comments,
    /// Those that the user made. The canvas may propose others.
    pub groups: List<Group>,
    /// Those on its canvas.
    pub notes: List<Note>,
    /// How large the nodes are that `places` has room for.
    pub density: Density,
    /// The centre of each node, note and closed group.
    pub places: Rc<Map<NodeId, Point>>,
}

impl Vhost {
    /// The name of the vhost that a fresh broker has.
    pub const DEFAULT: &str = "/";

    /// A vhost that declares nothing.
    pub fn new(name: &str) -> Vhost {
        Vhost { name: name.into(), ..Vhost::default() }
    }

    /// The exchange that it declares by this name.
    pub fn exchange(&self, name: &str) -> Option<&Rc<Exchange>> {
        self.exchanges.iter().find(|exchange| *exchange.name == *name)
    }

    /// Also finds the exchanges that every broker has.
    pub fn any_exchange(&self, name: &str) -> Option<Rc<Exchange>> {
        let predeclared = Exchange::predeclared().find(|exchange| *exchange.name == *name);
        predeclared.map(Rc::new).or_else(|| self.exchange(name).cloned())
    }

    /// The queue that it declares by this name.
    pub fn queue(&self, name: &str) -> Option<&Rc<Queue>> {
        self.queues.iter().find(|queue| *queue.name == *name)
    }

    /// The producer, consumer or STOMP client of this name.
    pub fn client(&self, name: &str) -> Option<&Rc<Client>> {
        self.clients.iter().find(|client| *client.name == *name)
    }

    /// Puts the operator policies last, which is the only order that a definitions file can hold.
    pub(crate) fn order_policies(&mut self) {
        let all = self.policies.clone();
        self.policies.remove_where(|policy| policy.is_operator);
        for policy in all.iter().filter(|policy| policy.is_operator) {
            self.policies.push(policy.clone());
        }
    }

    /// The exchange behind STOMP's `/topic/`.
    pub fn topic_exchange(&self) -> Name {
        self.stomp_topic_exchange.clone().unwrap_or_else(|| TOPIC_EXCHANGE.into())
    }

    /// Every node that the document declares.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let exchanges = self.exchanges.iter().map(|it| Kind::Exchange.named(&it.name));
        let queues = self.queues.iter().map(|it| Kind::Queue.named(&it.name));
        exchanges.chain(queues).chain(self.clients.iter().map(|it| it.id()))
    }

    /// Whether it is too large to take in at a glance, so that a reader needs a place to start.
    pub fn has_many_nodes(&self) -> bool {
        self.exchanges.len() + self.queues.len() + self.clients.len() > 12
    }

    /// Whether the node is among [`Vhost::nodes`] or [`Vhost::annotations`].
    pub fn declares(&self, node: &NodeId) -> bool {
        self.nodes().chain(self.annotations()).any(|other| other == *node)
    }

    /// Whether it says the same as another, wherever their nodes stand.
    pub(crate) fn equals_but_for_places(&self, other: &Vhost) -> bool {
        Vhost { places: other.places.clone(), density: other.density, ..self.clone() } == *other
    }

    /// Moves a node's centre to the nearest whole position.
    pub fn place(&mut self, node: NodeId, centre: Point) {
        // Adding zero turns -0 into 0, which is how it is saved.
        Rc::make_mut(&mut self.places).insert(node, centre.round() + kurbo::Vec2::ZERO);
    }
}
