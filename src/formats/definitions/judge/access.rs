//! Users, vhosts and permissions.

use super::expected::{fits, is_empty_list};
use super::{Entry, Judge};
use crate::document::Vhost;
use crate::formats::definitions::json::{fields_of, text_in};
use crate::formats::definitions::queue_types::{self, DEFAULT};
use crate::formats::remarks::{Cause, Expected};
use crate::topology::Value;

const HASHINGS: [&str; 3] = [
    "rabbit_password_hashing_sha256",
    "rabbit_password_hashing_sha512",
    "rabbit_password_hashing_md5",
];
const USER_LIMITS: [(&str, Expected); 2] =
    [("max-connections", Expected::Whole), ("max-channels", Expected::Whole)];
const RIGHTS: [&str; 3] = ["configure", "write", "read"];

impl<'a> Judge<'a> {
    pub(super) fn user(&mut self, user: &Entry<'a>) {
        self.require(user, "name", Expected::Text);
        if let Some(name) = user.text("name")
            && !self.users.insert(name)
            && name != "guest"
        {
            self.remark(user, Cause::RepeatedUser);
        }
        // Before tags, a user was an administrator or not.
        if user.get("tags").is_some() || user.get("administrator").is_none() {
            self.require(user, "tags", Expected::Tags);
        } else if !matches!(user.text("administrator"), Some("true" | "false")) {
            self.allow(user, "administrator", Expected::Flag);
        }
        match (user.get("password"), user.get("password_hash")) {
            (Some(_), Some(_)) => self.remark(user, Cause::TwoPasswords),
            (None, Some(_)) => self.password_hash(user),
            _ => drop(self.allow(user, "password", Expected::Text)),
        }
        if self.allow(user, "limits", Expected::Object)
            && let Some(limits) = user.get("limits")
        {
            self.settings(&user.inside(limits), &[], &USER_LIMITS);
        }
        self.allow(user, "permissions", Expected::Object);
        // Users are made before vhosts, so only `/` can have these.
        for (vhost, rights) in user.get("permissions").map_or(&[][..], fields_of) {
            if vhost != Vhost::DEFAULT {
                self.remark(user, Cause::UnknownSetting("permissions".into()));
            }
            for right in RIGHTS {
                self.require(&user.inside(rights), right, Expected::Pattern);
            }
        }
    }

    fn password_hash(&mut self, user: &Entry<'a>) {
        self.allow(user, "password_hash", Expected::Base64);
        if !user.get("hashing_algorithm").is_some_and(is_empty_list) {
            self.allow(user, "hashing_algorithm", Expected::Word);
        }
        let has_password = user.text("password_hash") != Some("");
        // A plugin may bring another, but it will be named alike.
        let is_known = |name: &str| HASHINGS.contains(&name) || name.ends_with("crypt");
        if has_password && user.text("hashing_algorithm").is_some_and(|name| !is_known(name)) {
            self.remark(user, Cause::UnknownHashing);
        }
    }

    pub(super) fn vhost(&mut self, vhost: &Entry<'a>) {
        self.require(vhost, "name", Expected::Text);
        self.allow(vhost, "tracing", Expected::Flag);
        self.allow(vhost, "metadata", Expected::Object);
        let metadata = vhost.inside(vhost.get("metadata").unwrap_or(&Value::Null));
        let tagged = if vhost.get("tags").is_some() { vhost } else { &metadata };
        if tagged.get("tags") != Some(&Value::Null) {
            self.allow(tagged, "tags", Expected::Tags);
        }
        let default = text_in(metadata.value, DEFAULT);
        let is_type =
            default.is_some_and(|it| it == "undefined" || queue_types::named(it).is_some());
        // The default of a vhost that exists is not looked at until a queue needs it.
        if !is_type && &*vhost.vhost != Vhost::DEFAULT {
            self.allow(&metadata, DEFAULT, Expected::OneOf(&queue_types::NAMES));
        }
        let inside = default.and_then(queue_types::named).unwrap_or("classic");
        if let Some(outside) = vhost.text(DEFAULT).and_then(queue_types::named)
            && outside != inside
        {
            self.remark(vhost, Cause::DefaultOutsideMetadata(outside.into()));
        }
        let made = self.made(vhost);
        made.is_listed = true;
        made.default_queue_type = default.filter(|_| is_type || &*vhost.vhost == Vhost::DEFAULT);
    }

    pub(super) fn permission(&mut self, permission: &Entry<'a>) {
        self.require_user(permission);
        self.require_vhost(permission);
        for right in RIGHTS {
            self.require(permission, right, Expected::Pattern);
        }
    }

    pub(super) fn topic_permission(&mut self, permission: &Entry<'a>) {
        self.require_user(permission);
        self.require_vhost(permission);
        self.allow(permission, "exchange", Expected::Word);
        for right in ["write", "read"] {
            // Erlang joins a list of strings into one.
            if !permission.get(right).is_some_and(|it| fits(it, Expected::List)) {
                self.require(permission, right, Expected::Pattern);
            }
        }
    }

    fn require_user(&mut self, permission: &Entry<'a>) {
        self.require(permission, "user", Expected::Text);
        match permission.text("user") {
            Some(user) if self.users.contains(user) => {}
            Some("guest") => self.remark(permission, Cause::GuestAtBoot),
            Some(_) => self.remark(permission, Cause::UnlistedUser),
            None => {}
        }
    }
}
