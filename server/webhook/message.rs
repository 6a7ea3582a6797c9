//! Words the webhook's messages, in the markup and within the limits of their receiver.

use serde_json::{Value, json};

use crate::{
    analysis::news::NewsEntry,
    http::Url,
    model::CaseId,
    server::links,
    text::{pattern, shortened},
};

/// Discord refuses a longer message. Slack and Mattermost take twice as much.
const MAX_MESSAGE_BYTES: usize = 2000;
/// Four texts of this length fit into a message, even if each character is escaped.
const SHORT_TEXT_BYTES: usize = 90;

#[derive(Clone, Copy)]
pub enum Markup {
    Slack,
    Discord,
}

pub struct Message<'a> {
    pub entries: Vec<&'a NewsEntry>,
    pub body: Value,
}

impl Markup {
    /// Discord reads Slack's format only at an address that ends in `/slack`.
    pub fn of_receiver(url: &Url) -> Self {
        let discord_path = pattern!(r"/api/(v\d+/)?webhooks/[^/]+/[^/?]+/?(\?|$)");
        if discord_path.is_match(url.as_str()) {
            Self::Discord
        } else {
            Self::Slack
        }
    }

    /// Returns a message with a line for each of the first entries that fit, and for at least one.
    pub fn compose<'a>(self, entries: &[&'a NewsEntry], public_url: Option<&Url>) -> Message<'a> {
        let mut text = String::new();
        let mut included = Vec::new();
        for &entry in entries {
            let line = self.line(entry, public_url);
            if !included.is_empty() {
                if text.len() + line.len() >= MAX_MESSAGE_BYTES {
                    break;
                }
                text.push('\n');
            }
            text += &line;
            included.push(entry);
        }

        let body = match self {
            Self::Slack => json!({ "text": text }),
            // A name such as `@everyone` must call nobody.
            Self::Discord => json!({ "content": text, "allowed_mentions": { "parse": [] } }),
        };
        Message {
            entries: included,
            body,
        }
    }

    fn line(self, entry: &NewsEntry, public_url: Option<&Url>) -> String {
        let wording = &entry.wording;
        let headline = match self {
            Self::Slack => format!("*{}*", entry.headline()),
            Self::Discord => format!("**{}**", entry.headline()),
        };

        let mut cases =
            wording.list_cases(wording.cases.len(), |case| self.mention(case, public_url));
        if wording.case_count == 1 && !wording.title.is_empty() {
            cases += &format!(" ({})", self.escape(&wording.title));
        }
        let lineage = self.escape(&wording.lineage);
        let story = self.escape(&wording.story);
        let whole_line = format!("{headline}: {cases}: {lineage}, {story}");
        if whole_line.len() <= MAX_MESSAGE_BYTES {
            return whole_line;
        }

        let short = |text: &str| self.escape(&shortened(text, SHORT_TEXT_BYTES));
        let cases = wording.list_cases(1, |case| short(case.as_str()));
        format!(
            "{headline}: {cases}: {}, {}",
            short(&wording.lineage),
            short(&wording.story)
        )
    }

    fn mention(self, case: &CaseId, public_url: Option<&Url>) -> String {
        let name = self.escape(case.as_str());
        let Some(address) = public_url.map(|url| url.join(&links::case(case))) else {
            return name;
        };
        match self {
            Self::Slack => format!("<{address}|{name}>"),
            Self::Discord => format!("[{name}](<{address}>)"),
        }
    }

    fn escape(self, text: &str) -> String {
        match self {
            Self::Slack => text
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;"),
            Self::Discord => pattern!(r"[\\*_~`|<>\[\]]")
                .replace_all(text, r"\$0")
                .into_owned(),
        }
    }
}
