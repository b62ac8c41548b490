//! Whether `k.h` and `hof.h` still declare what the course's do. The compiler decides.

use super::build::Build;
use crate::check::exec::host::HostError;
use crate::check::game::findings::Findings;
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Check, Clause, Module};
use crate::game::hof::HOF_FILE;
use crate::text;

/// One declaration of the course.
struct Item {
    name: &'static str,
    /// None for a struct.
    function: Option<Check>,
    declaration: &'static str,
    /// A constant expression that holds if it is unchanged, and one if it can still be called.
    is_same: &'static str,
    is_callable: &'static str,
}

macro_rules! function {
    ($check:ident, $name:literal, $result:literal, $parameters:literal $(, or $other:literal)?) => {{
        let fits = concat!("IS(", $name, ", ", $result, $parameters, ")" $(, "|| IS(", $name, ", ", $result, $other, ")")?);
        Item {
            name: $name,
            function: Some(Check::$check),
            declaration: concat!($result, " ", $name, $parameters, ";"),
            is_same: fits,
            is_callable: fits,
        }
    }};
}

const K: [Item; 5] = [
    Item {
        name: "struct game",
        function: None,
        declaration: "struct game { char board[4][4]; int score; };",
        is_same: "sizeof(struct game) == 20 && HAS(game, board, char[4][4], 0) && HAS(game, score, int, 16)",
        is_callable: "1",
    },
    function!(IsGameWon, "is_game_won", "bool", "(const struct game game)"),
    function!(IsMovePossible, "is_move_possible", "bool", "(const struct game game)"),
    function!(Update, "update", "bool", "(struct game *game, int dy, int dx)"),
    function!(AddRandomTile, "add_random_tile", "void", "(struct game *game)"),
];

const HOF: [Item; 4] = [
    Item {
        name: "struct player",
        function: None,
        declaration: "struct player { char name[30]; int score; };",
        is_same: "sizeof(struct player) == 36 && HAS(player, name, char[30], 0) && HAS(player, score, int, 32)",
        is_callable: "1",
    },
    function!(Load, "load", "int", "(struct player list[])"),
    function!(Save, "save", "bool", "(const struct player list[], const int size)", or "(struct player *, int)"),
    function!(
        AddPlayer,
        "add_player",
        "bool",
        "(struct player list[], int *size, const struct player player)"
    ),
];

const PRELUDE: &str = "#include <stdbool.h>\n#include <stdio.h>\n\
    #define IS(name, type) __builtin_types_compatible_p(__typeof__(name), type)\n\
    #define HAS(tag, member, type, offset) \
    (IS(((struct tag *)0)->member, type) && __builtin_offsetof(struct tag, member) == offset)\n";

pub struct Interface {
    pub has_own_struct: bool,
    /// The functions that are defined in another way than the course declares them.
    pub uncallable: Vec<Check>,
    /// What the header calls the score file.
    pub score_file: String,
}

impl Interface {
    pub fn check(
        build: &Build,
        module: Module,
        findings: &mut Findings,
    ) -> Result<Self, HostError> {
        let items: &[Item] = if module == Module::K { &K } else { &HOF };
        let (header, source) = (module.file("h"), module.file("c"));
        let has_header = build.project.file(&header).is_some();
        let (mut changed, mut score_file) = (Vec::new(), HOF_FILE.to_owned());
        if has_header {
            changed = failing(build, &header, items, |item| item.is_same)?;
            let text = if changed.is_empty() && module == Module::K {
                String::new()
            } else {
                preprocessed(build, &header)?
            };
            if let Some((_, name)) = text.rsplit_once("@ \"") {
                score_file = name.replace("\" \"", "").split('"').next().unwrap_or(HOF_FILE).into();
            }
            if score_file.trim_start_matches("./") != HOF_FILE {
                let [course, theirs] =
                    [HOF_FILE, &score_file].map(|name| format!("#define HOF_FILE {name:?}"));
                let evidence = Evidence::Declarations { course, theirs: Some(theirs) };
                findings.fail(
                    Check::Structure,
                    Clause::Changed(module, "HOF_FILE"),
                    vec![evidence],
                );
            }
            for item in &changed {
                let theirs = declaration(&text, item);
                // Without the struct, every prototype differs too.
                let explains_the_rest = item.function.is_none() && theirs.is_none();
                let evidence = Evidence::Declarations { course: item.declaration.into(), theirs };
                findings.fail(Check::Structure, Clause::Changed(module, item.name), vec![evidence]);
                if explains_the_rest {
                    break;
                }
            }
        }
        // A source that compiles with an unchanged header defines what that declares.
        let includes_header = build
            .project
            .file(&source)
            .is_some_and(|file| file.includes().contains(&header.clone().into()));
        let is_proved = has_header && includes_header && changed.is_empty();
        let uncallable = if is_proved {
            Vec::new()
        } else {
            failing(build, &source, items, |item| item.is_callable)?
        };
        Ok(Self {
            has_own_struct: changed.iter().any(|item| item.function.is_none()),
            uncallable: uncallable.iter().filter_map(|item| item.function).collect(),
            score_file,
        })
    }
}

/// The items whose `condition` the compiler refutes after it has read `file`.
fn failing<'a>(
    build: &Build,
    file: &str,
    items: &'a [Item],
    condition: fn(&Item) -> &str,
) -> Result<Vec<&'a Item>, HostError> {
    let assertions =
        items.iter().map(|item| format!("_Static_assert({}, \"\");\n", condition(item)));
    let text = format!(
        "{PRELUDE}#include \"{file}\"\n#line 1 \"course\"\n{}",
        String::from_iter(assertions)
    );
    let name = format!(".check-{file}.c");
    build.sandbox.folder.write(&name, text)?;
    // gcc would place an error where the macro is defined, and not where it is used.
    let tracking = (!build.compiler.is_clang).then_some("-ftrack-macro-expansion=0");
    let output =
        build.run(&build.lenient("-std=c11").with(tracking).with(["-fsyntax-only", &name]))?;
    let errors = Vec::from_iter(output.lines.iter().filter(|line| line.contains("error: ")));
    // A file that does not compile proves nothing.
    let is_sound = errors.iter().all(|line| line.starts_with("course:"));
    let is_refuted =
        |number: usize| errors.iter().any(|line| line.starts_with(&format!("course:{number}:")));
    Ok((1..)
        .zip(items)
        .filter(|&(number, _)| is_sound && is_refuted(number))
        .map(|(_, item)| item)
        .collect())
}

/// The header without its comments, then `@` and the value of `HOF_FILE`.
fn preprocessed(build: &Build, header: &str) -> Result<String, HostError> {
    let name = format!(".text-{header}.c");
    build.sandbox.folder.write(&name, format!("#include \"{header}\"\n@ HOF_FILE\n"))?;
    let lines = build.run(&build.lenient("-std=c11").with(["-E", "-P", &name]))?.lines;
    Ok(Vec::from_iter(lines.iter().flat_map(|line| line.split_whitespace()))
        .join(" ")
        .replace("_Bool", "bool"))
}

fn declaration(text: &str, item: &Item) -> Option<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let opening = if item.function.is_some() { '(' } else { '{' };
    let is_declared = |&(at, name): &(usize, &str)| {
        !text[..at].ends_with(is_word) && text[at + name.len()..].trim_start().starts_with(opening)
    };
    let (at, _) = text.match_indices(item.name).find(is_declared)?;
    let start = text[..at].rfind([';', '}']).map_or(0, |end| end + 1);
    let body_end = at + text[at..].find(if item.function.is_some() { ')' } else { '}' })?;
    let end = body_end + text[body_end..].find([';', '{'])?;
    Some(text::cut(text[start..=end].trim(), 200))
}
