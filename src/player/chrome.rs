//! What surrounds the canvas: notices, popups, the panel, and a field whose value was refused.

use super::{ChromeMsg, Effect, Out, wording};
use crate::form::{Control, Row, Section};
use crate::playback::Tone;
use crate::topology::Value;

/// A menu, a popover or a dialog, by its id. At most one is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Popup(pub &'static str);

impl Popup {
    /// The draft's body, headers and properties.
    pub const MESSAGE: Popup = Popup("message");
    /// The messages that were sent before.
    pub const AGAIN: Popup = Popup("again");
    /// Many keys at once.
    pub const KEYS: Popup = Popup("keys");
}

/// Something said to the user.
#[derive(Clone, Debug)]
pub struct Notice {
    /// Tells a repeat from the first time.
    pub number: u64,
    pub tone: Tone,
    pub text: String,
}

/// What was typed into a field and refused. It stays there, with the cause, to be put right.
struct Rejected {
    field: String,
    typed: Value,
    cause: String,
}

/// See the module.
#[derive(Default)]
pub struct Chrome {
    notice: Option<Notice>,
    /// The messages that the action under way has cost. Whatever else it says comes after this.
    loss: Option<String>,
    /// The notice tells of a loss of messages or of typing, and so outlasts one dismissal that the user did not ask for.
    /// Leaving a field can cost messages, and the same click then does something else.
    is_notice_kept: bool,
    announcement: Option<Notice>,
    said: u64,
    popup: Option<Popup>,
    is_panel_open: bool,
    rejected: Option<Rejected>,
}

impl Chrome {
    /// Shown over the canvas.
    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    /// Read out by screen readers.
    pub fn announcement(&self) -> Option<&Notice> {
        self.announcement.as_ref()
    }

    /// The one that is open.
    pub fn popup(&self) -> Option<Popup> {
        self.popup
    }

    /// On a narrow screen the panel is folded away until it is asked for.
    pub fn is_panel_open(&self) -> bool {
        self.is_panel_open
    }

    /// Why a field whose id has this prefix was refused, if one still is.
    pub fn rejection_in(&self, prefix: &str) -> Option<&str> {
        let rejected = self.rejected.as_ref()?;
        rejected.field.strip_prefix(prefix)?.starts_with('-').then_some(&rejected.cause)
    }

    /// Puts a refused value, and the cause, back into its field.
    pub fn show_rejection<M>(&self, sections: &mut [Section<M>]) {
        let Some(rejected) = &self.rejected else { return };
        for row in sections.iter_mut().flat_map(|section| &mut section.rows) {
            if let Row::Field(field) = row
                && field.id == rejected.field
            {
                field.error = Some(rejected.cause.clone());
                if !matches!(field.control, Control::Toggle | Control::Choice(_)) {
                    field.value = rejected.typed.clone();
                }
            }
        }
    }

    pub(super) fn update(&mut self, msg: ChromeMsg, out: &mut Out) {
        match msg {
            ChromeMsg::Notify(tone, text) => self.notify(tone, text),
            ChromeMsg::Announce(text) => self.announce(text),
            ChromeMsg::DismissNotice if self.loss.is_some() => {}
            ChromeMsg::DismissNotice if self.is_notice_kept => self.is_notice_kept = false,
            ChromeMsg::DismissNotice | ChromeMsg::CloseNotice => self.close_notice(),
            ChromeMsg::Open(popup) => self.popup = Some(popup),
            ChromeMsg::Toggle(popup) if self.popup != Some(popup) => self.popup = Some(popup),
            ChromeMsg::Close(popup) if self.popup != Some(popup) => {}
            ChromeMsg::Toggle(_) | ChromeMsg::Close(_) | ChromeMsg::ClosePopup => self.popup = None,
            ChromeMsg::SetPanelOpen(is_open) => self.is_panel_open = is_open,
            ChromeMsg::TogglePanel => self.is_panel_open = !self.is_panel_open,
            ChromeMsg::Focus(target) => out.effect(Effect::Focus(target)),
            ChromeMsg::Reject { field, typed, cause } => {
                self.announce(cause.clone());
                self.rejected = Some(Rejected { field, typed, cause });
            }
            ChromeMsg::ClearRejection => self.rejected = None,
            ChromeMsg::AbandonRejection => {
                if let Some(Rejected { typed, cause, .. }) = self.rejected.take() {
                    self.notify(Tone::Bad, wording::not_kept(&typed.cell(), &cause));
                    self.is_notice_kept = true;
                }
            }
        }
    }

    /// What is said from now on belongs to another action, and may replace the notice of a loss.
    pub(super) fn begin_action(&mut self) {
        self.loss = None;
    }

    /// Tells of messages that an edit has cost, in a way that the rest of its action cannot hide.
    pub(super) fn report_loss(&mut self, text: String) {
        let all = self.after_loss(&text);
        self.notify(Tone::Warning, text);
        self.loss = Some(all);
        self.is_notice_kept = true;
    }

    /// A broker that starts anew makes the notice of a loss pointless.
    pub(super) fn forget_loss(&mut self) {
        if self.is_notice_kept {
            self.close_notice();
        }
    }

    fn close_notice(&mut self) {
        self.notice = None;
        self.loss = None;
        self.is_notice_kept = false;
    }

    pub(super) fn notify(&mut self, tone: Tone, text: String) {
        self.is_notice_kept = self.loss.is_some();
        let tone = if self.loss.is_some() && tone != Tone::Bad { Tone::Warning } else { tone };
        let shown = self.after_loss(&text);
        self.announce(text);
        self.notice = Some(Notice { number: self.said, tone, text: shown });
    }

    pub(super) fn announce(&mut self, text: String) {
        self.said += 1;
        let text = self.after_loss(&text);
        self.announcement = Some(Notice { number: self.said, tone: Tone::Plain, text });
    }

    fn after_loss(&self, text: &str) -> String {
        match &self.loss {
            Some(loss) => format!("{loss}\n{text}"),
            None => text.into(),
        }
    }
}
