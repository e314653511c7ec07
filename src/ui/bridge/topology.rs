//! Routing with no element: what `load` in `www/hoplab.js` gives. Answers are JSON.

use crate::broker::Envelope;
use crate::document::{Document, Provisioned, Vhost};
use crate::formats::{self, keys, reports};
use crate::topology::{Message, Value};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Topology {
    document: Document,
    /// The one that was asked for.
    vhost: Option<String>,
    built: Vec<(Rc<Vhost>, Provisioned)>,
}

#[wasm_bindgen]
impl Topology {
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, vhost: Option<String>) -> Result<Topology, String> {
        let document = formats::read_document(source)?;
        let vhosts = vhost.as_ref().map_or(Ok(&document.vhosts[..]), |name| {
            document.vhost(name).map(std::slice::from_ref)
        })?;
        let built = vhosts.iter().map(|it| (it.clone(), it.provision())).collect();
        Ok(Topology { document, vhost, built })
    }

    fn broker_for(&self, message: &Message) -> Result<&Provisioned, String> {
        let built = match &self.built[..] {
            [(_, only)] => only,
            all => {
                let vhost =
                    self.document.vhost_with_exchange(self.vhost.as_deref(), &message.exchange)?;
                &all.iter().find(|(it, _)| Rc::ptr_eq(it, vhost)).ok_or("there is no such vhost")?.1
            }
        };
        built.check_publish(message).map(|()| built)
    }

    pub fn route(&self, message: &str) -> Result<String, String> {
        let envelope = Envelope::new(0, Rc::new(formats::read_message(message)?));
        let built = self.broker_for(&envelope.message)?;
        let question = built.ask(&envelope);
        let explanation = question.explain(usize::MAX);
        let caveats = built.declared().caveats(&question, &explanation.route);
        Ok(Value::from(reports::explanation(&explanation, &caveats)).to_string())
    }

    /// The keys come as UTF-8, since the glue copies a string one character at a time.
    #[wasm_bindgen(js_name = routeKeys)]
    pub fn route_keys(&self, exchange: &str, text: &[u8]) -> Result<String, String> {
        let text = str::from_utf8(text).map_err(|_| "the keys are not UTF-8")?;
        let message = Message::new(exchange, "");
        let built = self.broker_for(&message)?;
        let tally = built.broker.router().tally(exchange, &keys::read(text)?, &message.headers);
        let caveats = built.declared().caveats_of_tally(&tally, &built.absent);
        Ok(Value::from(reports::tally(&tally, &caveats)).to_string())
    }
}
