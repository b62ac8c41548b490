//! Habits of other systems that keep a source from compiling here.

use std::path::Path;

use crate::check::intake::source::Sources;

/// Words in the compiler's messages, and what they show.
const HABITS: [(&str, &str); 7] = [
    ("conio.h", "it includes conio.h, which only Windows has"),
    ("windows.h", "it includes windows.h, which only Windows has"),
    ("stdafx.h", "it includes stdafx.h, which only Visual Studio makes"),
    ("scanf_s", "it calls scanf_s, which only Microsoft's compiler has"),
    ("printf_s", "it calls printf_s, which only Microsoft's compiler has"),
    ("cpy_s", "it calls a function that ends in _s, which only Microsoft's compiler has"),
    ("fopen_s", "it calls fopen_s, which only Microsoft's compiler has"),
];

/// The habit behind the compiler's `messages` about `file`, if there is one.
pub fn habit(sources: &Sources, file: &Path, messages: &[String]) -> Option<String> {
    let is_failure =
        |line: &&String| line.contains("error") || line.contains("undefined reference");
    let failures = String::from_iter(messages.iter().filter(is_failure).cloned());
    if let Some(name) = sources.miscased.iter().find(|name| failures.contains(*name)) {
        return Some(format!(
            "it includes {name} with other capitals than the file has, which only Windows and macOS allow"
        ));
    }
    if let Some((_, habit)) =
        HABITS.iter().find(|(words, _)| failures.to_lowercase().contains(words))
    {
        return Some(habit.to_string());
    }
    let name = file.to_string_lossy().to_lowercase();
    let is_cpp = [".cpp", ".cc"].iter().any(|end| name.trim_end_matches(".txt").ends_with(end));
    is_cpp.then(|| "it is a .cpp file and was built as C, which the assignment asks for".into())
}
