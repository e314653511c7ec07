//! Reads shovels and federation upstreams, as the `parameters` of a definitions file. Those hold
//! addresses, which the reader of definitions drops.
//!
//! Only a policymaker may read parameters. A monitor sees the status of what runs.

use super::api::{Api, Withheld, text};
use super::gaps::Gap;
use serde_json::{Map, Value as Json, json};

#[derive(Default)]
pub struct Links {
    pub parameters: Vec<Json>,
    /// Each with the vhost that it is about, or else it is about all.
    pub gaps: Vec<(Option<String>, Gap)>,
}

/// For the whole broker, since a shovel of one vhost can take from another.
pub fn read(api: &Api) -> Result<Links, String> {
    let mut links = Links::default();
    let parameters = api.list("parameters")?;
    let is_whole = parameters.is_ok();
    links.parameters = parameters.unwrap_or_default();
    let is_link = |kind: &str| kind == "shovel" || kind.starts_with("federation-upstream");
    links.parameters.retain(|it| is_link(text(it, "component")));

    match api.list("shovels")? {
        Ok(shovels) => shovels.iter().for_each(|status| links.add_shovel(status)),
        Err(why) if !is_whole && may_have_plugin(api, "shovel")? => {
            links.gaps.push((
                None,
                Gap::new("shovels", "the shovels", &advice(why, "shovel")).changing_routes(),
            ));
        }
        Err(_) => {}
    }
    if !is_whole {
        match api.list("federation-links")? {
            Ok(running) => running.iter().for_each(|status| links.add_upstream(status)),
            Err(why) if may_have_plugin(api, "federation")? => {
                let gap =
                    Gap::new("upstreams", "the federation upstreams", &advice(why, "federation"));
                links.gaps.push((None, gap));
            }
            Err(_) => {}
        }
    }
    Ok(links)
}

fn advice(why: Withheld, plugin: &str) -> String {
    match why {
        Withheld::Forbidden => why.reason("monitoring"),
        _ => format!("That needs the plugin rabbitmq_{plugin}_management, or the tag policymaker."),
    }
}

/// False only if every node lists its plugins, and none has this one.
fn may_have_plugin(api: &Api, plugin: &str) -> Result<bool, String> {
    let nodes = api.list("nodes?columns=enabled_plugins")?.unwrap_or_default();
    let may_have = |node: &Json| match node["enabled_plugins"].as_array() {
        Some(names) => names.iter().filter_map(Json::as_str).any(|name| name.contains(plugin)),
        None => true,
    };
    Ok(nodes.is_empty() || nodes.iter().any(may_have))
}

impl Links {
    /// Returns false if it is known already.
    fn add(&mut self, component: &str, vhost: &str, name: &str, value: Json) -> bool {
        let is_new = self.parameters.iter().all(|it| {
            [text(it, "component"), text(it, "vhost"), text(it, "name")] != [component, vhost, name]
        });
        if is_new {
            let entry =
                json!({"component": component, "vhost": vhost, "name": name, "value": value});
            self.parameters.push(entry);
        }
        is_new
    }

    /// One from the broker's configuration file has a status, and no parameter or vhost.
    fn add_shovel(&mut self, status: &Json) {
        let (vhost, name) = (text(status, "vhost"), text(status, "name"));
        let mut value = Map::new();
        for (field, setting) in status.as_object().into_iter().flatten() {
            if field.starts_with("src_") || field.starts_with("dest_") {
                value.insert(field.replace('_', "-"), setting.clone());
            }
        }
        let has_source =
            ["src-queue", "src-exchange", "src-address"].iter().any(|it| value.contains_key(*it));
        if !self.add("shovel", vhost, name, value.into()) {
            return;
        }
        let gap = if has_source {
            let why = "Their status shows only their ends, so the rest is taken to be the default.";
            Gap::new("shovel_settings", "all settings of shovels", why)
        } else {
            let what = format!("the ends of the shovel {name}");
            Gap::new("shovels", &what, "Its status does not show them.").changing_routes()
        };
        // Its ends may be in any vhost.
        let gap = (None, gap);
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    fn add_upstream(&mut self, status: &Json) {
        let vhost = text(status, "vhost");
        let mut value = json!({"uri": status["uri"]});
        // An upstream that names none takes the name of what is federated.
        for kind in ["exchange", "queue"] {
            if status[format!("upstream_{kind}")] != status[kind] {
                value[kind] = status[format!("upstream_{kind}")].clone();
            }
        }
        self.add("federation-upstream", vhost, text(status, "upstream"), value);
        let why = "Only those with a link are shown, and without their sets.";
        let gap = (Some(vhost.into()), Gap::new("upstreams", "all federation upstreams", why));
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }
}
