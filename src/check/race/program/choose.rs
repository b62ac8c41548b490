//! Finds the race's source among a student's files.

use std::path::{Path, PathBuf};

use super::recipe::Recipe;
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::intake::handed_in::HandedIn;
use crate::check::intake::source::{SourceFile, Sources};
use crate::files::names::{is_c, is_k_module};
use crate::text;

/// No more files than this are read to find the source, and no more are put to the compiler.
const MOST_READ: usize = 200;
const MOST_PROGRAMS: usize = 20;
const MOST_HELPERS: usize = 20;
const NAMED: usize = 5;

pub struct Choice {
    /// The graded file, as the student would name it.
    pub name: String,
    pub sources: Sources,
    /// Why it may not be the file that was meant.
    pub doubts: Vec<String>,
}

/// None if there is no source.
pub fn choose(
    runner: &Runner,
    recipe: &Recipe,
    handed_in: &HandedIn,
) -> Result<Option<Choice>, HostError> {
    let mut files = candidates(handed_in)?;
    files.sort_by_cached_key(|file| {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        (!file.text.contains("TUNNELS"), !name.starts_with("z2."), file.path.components().count())
    });
    let (mut programs, mut helpers) = (Vec::new(), Vec::new());
    for file in &files {
        let is_asked =
            files.len() > 1 && file.text.contains("main") && programs.len() < MOST_PROGRAMS;
        match is_asked && recipe.has_main(runner, &Sources::read(handed_in, &[&file.path])?)? {
            true => programs.push(file),
            false => helpers.push(file),
        }
    }
    if programs.is_empty() {
        std::mem::swap(&mut programs, &mut helpers);
    }
    let Some(best) = programs.first() else { return Ok(None) };

    let own = Sources::read(handed_in, &[&best.path])?;
    let is_helper = |file: &&&SourceFile| {
        let has_header =
            own.files.iter().any(|header| header.path.file_stem() == file.path.file_stem());
        file.path.parent() == best.path.parent() || has_header
    };
    let units = [best].into_iter().chain(helpers.iter().filter(is_helper).take(MOST_HELPERS));
    let sources = Sources::read(handed_in, &Vec::from_iter(units.map(|file| &file.path)))?;

    let name = text::path(&best.path);
    let others = programs.iter().filter(|other| other.text != best.text);
    let others = Vec::from_iter(others.map(|other| text::path(&other.path)));
    let mut doubts = Vec::new();
    if !others.is_empty() {
        let more = if others.len() > NAMED { ", ..." } else { "" };
        let named = others[..others.len().min(NAMED)].join(", ");
        doubts.push(format!(
            "several files could be meant: {name} was graded, and not {named}{more}"
        ));
    }
    let of_k = files.iter().find(|file| is_k_module(&file.path));
    if let Some(file) = of_k.filter(|_| files.iter().all(|file| !file.text.contains("TUNNELS"))) {
        doubts.push(format!(
            "no source has the race's word TUNNELS, and there is {}. If this is K, grade it with \"game check\"",
            text::path(&file.path)
        ));
    }
    Ok(Some(Choice { name, sources, doubts }))
}

/// The C files, or else the files that look like one which has lost its extension.
fn candidates(handed_in: &HandedIn) -> Result<Vec<SourceFile>, HostError> {
    let read = |name: &PathBuf| SourceFile::read(&handed_in.files[name], name);
    let named = handed_in.visible().filter(|name| is_c(name)).take(MOST_READ);
    let named =
        Vec::from_iter(named.map(read).collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
    if !named.is_empty() {
        return Ok(named);
    }
    let is_page = |name: &Path| name.extension().is_some_and(|end| end == "html");
    let others = handed_in.visible().filter(|name| !is_page(name)).take(MOST_READ);
    let is_source = |file: &SourceFile| {
        file.text.contains("#include") && file.text.contains("main") && !file.text.contains('\0')
    };
    others
        .map(read)
        .filter_map(Result::transpose)
        .filter(|file| file.as_ref().is_ok_and(is_source) || file.is_err())
        .collect()
}
