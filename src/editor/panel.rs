//! Which tab the panel shows, and the buttons that a notice offers.

use super::{Action, Out, PanelMsg, Tab};
use crate::player::{Chrome, ChromeMsg, FocusTarget};

impl Tab {
    /// From left to right.
    pub const ALL: [Tab; 5] = [Tab::Why, Tab::Inspect, Tab::Log, Tab::Problems, Tab::Text];

    /// What the tab says.
    pub fn label(self) -> &'static str {
        match self {
            Tab::Why => "Why",
            Tab::Inspect => "Inspect",
            Tab::Log => "Log",
            Tab::Problems => "Problems",
            Tab::Text => "Text",
        }
    }
}

#[derive(Default)]
pub(super) struct Panel {
    tab: Tab,
    offers: Vec<Action>,
    /// The number of the notice that they belong to.
    notice: Option<u64>,
}

impl Panel {
    pub fn tab(&self) -> Tab {
        self.tab
    }

    /// What the user may want to do about the notice on show.
    pub fn offers(&self, chrome: &Chrome) -> &[Action] {
        if chrome.notice().is_some_and(|notice| Some(notice.number) == self.notice) {
            &self.offers
        } else {
            &[]
        }
    }

    pub fn update(&mut self, msg: PanelMsg, chrome: &Chrome, out: &mut Out) {
        match msg {
            PanelMsg::TurnTo(tab) => self.tab = tab,
            PanelMsg::Show(tab) => {
                self.tab = tab;
                out.send(ChromeMsg::SetPanelOpen(true));
            }
            PanelMsg::GoTo(tab) => {
                out.send(PanelMsg::Show(tab));
                out.focus(FocusTarget::Panel);
            }
            PanelMsg::Offer(action) => {
                self.offers = [self.offers(chrome), &[action]].concat();
                self.notice = chrome.notice().map(|notice| notice.number);
            }
        }
    }
}
