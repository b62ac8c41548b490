//! How Moodle names what it puts in a download.

use std::ffi::OsStr;

use crate::text;

const MARK: &str = "_assignsubmission_";

/// Whose an entry is. A team's number is no participant's, and the entry does not say which it has.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub name: String,
    /// None for the default group.
    pub number: Option<u64>,
}

impl Owner {
    /// The folder of a feedback file. Moodle takes it for every kind of download.
    pub fn feedback_folder(&self) -> String {
        let number = self.number.map_or(String::new(), |number| format!("_{number}"));
        format!("{}{number}{MARK}file_", self.name)
    }
}

/// `Full Name_123_assignsubmission_file`, and then perhaps `_` and a file's own name.
pub struct MoodleEntry {
    pub owner: Owner,
    pub rest: String,
    /// Whether it has what the student typed into Moodle, and no uploaded file.
    pub is_online_text: bool,
}

impl MoodleEntry {
    pub fn parse(entry: &OsStr) -> Option<Self> {
        let entry = text::composed(text::readable(entry.as_encoded_bytes()).chars());
        let (owner, after) = entry.split_once(MARK)?;
        let numbered = owner
            .rsplit_once('_')
            .and_then(|(name, number)| Some((name, Some(number.parse().ok()?))));
        let (name, number) = numbered.unwrap_or((owner, None));
        let rest = after.split_once('_').map_or("", |(_, rest)| rest);
        let rest = if rest.trim_matches('.').is_empty() { "" } else { rest };
        Some(Self {
            owner: Owner { name: name.into(), number },
            rest: rest.into(),
            is_online_text: after.starts_with("onlinetext"),
        })
    }
}
