//! Finds the race's source among a student's files.

use std::path::{Path, PathBuf};

use crate::check::intake::HandedIn;
use crate::check::intake::source::{SourceFile, Sources, is_c};

/// No more files than this are read to find the source.
const MOST_READ: usize = 200;
const MOST_HELPERS: usize = 20;
const NAMED: usize = 5;

pub struct Choice {
    /// The graded file, as the student would name it.
    pub name: String,
    pub sources: Sources,
    /// Says which others could have been meant.
    pub doubt: Option<String>,
}

struct Candidate {
    root: usize,
    name: String,
    path: PathBuf,
    text: String,
}

pub fn choose(handed_in: &HandedIn) -> Result<Choice, Vec<String>> {
    let files = handed_in
        .roots
        .iter()
        .enumerate()
        .flat_map(|(index, root)| root.files.iter().map(move |path| (index, root, path)));
    let mut files = Vec::from_iter(files);
    // A source may have lost its extension.
    if files.iter().any(|(.., path)| is_c(path)) {
        files.retain(|(.., path)| is_c(path));
    }
    let read = files.iter().take(MOST_READ).filter_map(|&(index, root, path)| {
        let text = SourceFile::read(&root.folder, path).ok()?.text;
        let is_source =
            is_c(path) || (has_main(&text) && text.contains("#include") && !text.contains('\0'));
        is_source.then(|| Candidate {
            root: index,
            name: root.name_of(path),
            path: path.clone(),
            text,
        })
    });
    let (mut programs, mut helpers): (Vec<_>, Vec<_>) = read.partition(|file| has_main(&file.text));
    if programs.is_empty() {
        std::mem::swap(&mut programs, &mut helpers);
    }
    programs.sort_by_cached_key(|file| {
        let is_named_so = file
            .path
            .file_name()
            .is_some_and(|name| name.to_ascii_lowercase().to_string_lossy().starts_with("z2."));
        (!file.text.contains("TUNNELS"), !is_named_so, file.root, file.path.components().count())
    });
    let Some(best) = programs.first() else {
        let found =
            Vec::from_iter(files.iter().take(NAMED).map(|(_, root, path)| root.name_of(path)));
        let what = if found.is_empty() { "no files".into() } else { found.join(", ") };
        return Err([
            &handed_in.refusals[..],
            &[format!("No C source was found; there is only: {what}")],
        ]
        .concat());
    };

    let (root, beside) = (&handed_in.roots[best.root], best.path.with_file_name(""));
    let helpers = helpers
        .iter()
        .filter(|file| file.root == best.root && file.path.parent() == best.path.parent());
    let units = [best]
        .into_iter()
        .chain(helpers.take(MOST_HELPERS))
        .filter_map(|file| file.path.file_name());
    let is_own = |path: &Path| root.files.contains(&beside.join(path));
    let sources = Sources::read(&root.folder.join(&beside), &Vec::from_iter(units), is_own);
    let sources = sources.map_err(|cause| vec![format!("Cannot open {}: {cause}", best.name)])?;

    let others = Vec::from_iter(
        programs.iter().filter(|other| other.text != best.text).map(|other| other.name.as_str()),
    );
    let more = if others.len() > NAMED { ", ..." } else { "" };
    let doubt = format!(
        "several files could be meant: {} was graded, and not {}{more}",
        best.name,
        others[..others.len().min(NAMED)].join(", ")
    );
    Ok(Choice { name: best.name.clone(), sources, doubt: (!others.is_empty()).then_some(doubt) })
}

fn has_main(text: &str) -> bool {
    let is_definition = |(at, name): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_comment = before.rsplit('\n').next().is_some_and(|line| line.contains("//"))
            || before.rfind("/*") > before.rfind("*/");
        !before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && after.trim_start().starts_with('(')
            && !is_comment
    };
    text.match_indices("main").any(is_definition)
}
