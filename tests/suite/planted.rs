//! Reads the lists of faults in `fixtures/planted`.

use crate::support::fixture_text;

pub struct Planted {
    /// The fields of the first line: a title, then what a checker should say.
    pub fields: Vec<String>,
    edits: Vec<(String, String)>,
    /// For a shell in the project's root, after the edits.
    pub commands: Vec<String>,
}

impl Planted {
    pub fn all(name: &str) -> Vec<Self> {
        let text = fixture_text(&format!("planted/{name}.txt"));
        text.split("\n\n").filter(|block| !block.starts_with('#')).map(Self::parse).collect()
    }

    fn parse(block: &str) -> Self {
        let (commands, lines): (Vec<&str>, Vec<&str>) =
            block.lines().partition(|line| line.starts_with('$'));
        let text = |line: &str| line[1..].trim().replace('¶', "\n");
        Self {
            fields: lines[0].split('|').map(|field| field.trim().into()).collect(),
            edits: lines[1..].chunks(2).map(|pair| (text(pair[0]), text(pair[1]))).collect(),
            commands: commands.into_iter().map(text).collect(),
        }
    }

    /// Whether the `report` has each part of `says`, and none that starts with `!`.
    pub fn is_said(says: &str, report: &str) -> bool {
        says.replace('¶', "\n").split("; ").all(|part| match part.strip_prefix('!') {
            Some(forbidden) => !report.contains(forbidden),
            None => report.contains(part),
        })
    }

    /// Whether `plant` can follow other edits of this `source`.
    pub fn fits(&self, source: &str) -> bool {
        self.edits.iter().all(|(old, _)| source.matches(old).count() == 1)
    }

    /// Each edit must match exactly once among the `sources`.
    pub fn plant(&self, sources: &mut [String]) {
        for (old, new) in &self.edits {
            let matches: usize = sources.iter().map(|source| source.matches(old).count()).sum();
            assert_eq!(matches, 1, "{old:?} in {:?}", self.fields[0]);
            sources.iter_mut().for_each(|source| *source = source.replace(old, new));
        }
    }
}
