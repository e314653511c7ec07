//! Which tab the panel shows, and the button that a notice offers.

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
    /// With the number of the notice that it belongs to.
    offer: Option<(u64, Action)>,
}

impl Panel {
    pub fn tab(&self) -> Tab {
        self.tab
    }

    /// What the user may want to do about the notice on show.
    pub fn offer(&self, chrome: &Chrome) -> Option<Action> {
        let (number, action) = self.offer?;
        (chrome.notice()?.number == number).then_some(action)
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
                self.offer = chrome.notice().map(|notice| (notice.number, action));
            }
        }
    }
}
