//! One line for a shell that builds a small program around a call, and runs it in a folder of its own.

use super::attempt::Attempt;
use super::call::Call;
use super::hof_calls::{Disk, Function};
use crate::check::game::project::link::Linked;
use crate::check::memory::sanitizers;
use crate::check::results::evidence::{Evidence, Reproduce};
use crate::check::results::game_rubric::{Clause, Module};
use crate::text::shell_word;

/// The tool without which a fault would not be seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Watcher {
    Nobody,
    Sanitizers,
    Valgrind,
}

/// When the command stops a call that hangs.
const HANG_SECONDS: u64 = 3;
const PRINT_GAME: [&str; 2] = [
    r#"for (int y = 0; y < 4; y++) printf("|%.4s|\n", game.board[y]);"#,
    r#"printf("score %d\n", game.score);"#,
];
const PRINT_LIST: [&str; 2] = [
    r#"printf("size %d\n", size);"#,
    r#"for (int i = 0; i < size && i < 10; i++) printf("%.30s %d\n", list[i].name, list[i].score);"#,
];

/// Nothing if the code may reach the student's own scores by a path, or if it may fail only in our
/// sandbox or with our link.
pub fn evidence(linked: &Linked, attempt: &Attempt, watcher: Watcher) -> Option<Evidence> {
    let call = &attempt.call;
    let opens_path = attempt.opened.iter().any(|file| file.name.contains('/'));
    let may_be_our_doing = attempt.has(&Clause::Sandbox) || attempt.missing_name().is_some();
    if opens_path || may_be_our_doing || may_reach_outside(linked, call) {
        return None;
    }
    let (module, statements, prints) = match call {
        Call::Board(call) => (Module::K, call.in_c(), PRINT_GAME),
        Call::List(call) => (Module::Hof, call.in_c(watcher == Watcher::Nobody), PRINT_LIST),
    };
    let includes =
        ["<stdbool.h>", "<stdio.h>", "<stdlib.h>", "<string.h>", &format!("\"{module}.h\"")]
            .map(|name| format!("#include {name}"));
    let main = format!("int main(void) {{ {} {} }}", statements.join(" "), prints.join(" "));
    let program =
        Vec::from_iter(includes.iter().chain([&main]).map(|line| shell_word(line.as_ref())));

    let seconds = attempt.has(&Clause::Hangs).then_some(HANG_SECONDS);
    let timeout = seconds.map(|seconds| format!("timeout {seconds}"));
    let stopped = seconds.map(Reproduce::tell_if_stopped).unwrap_or_default();
    let (flags, prefix) = match watcher {
        Watcher::Nobody => (Vec::new(), timeout.as_deref()),
        Watcher::Sanitizers => (sanitizers::FLAGS_FOR_STUDENT.into(), Some(sanitizers::GO_ON)),
        Watcher::Valgrind => (
            vec!["-gdwarf-4"],
            Some("valgrind -q --leak-check=full --show-leak-kinds=all --track-origins=yes"),
        ),
    };
    let gcc = [vec!["gcc", "-w"], flags].concat().join(" ");
    let start = Vec::from_iter(prefix.into_iter().chain(["./try"])).join(" ");
    let (before, after) = files(call);
    let steps = [
        linked.build.project.cd_to(&module.file("c")),
        "d=$(mktemp -d) || exit".into(),
        format!(r#"printf '%s\n' {} > "$d/try.c""#, program.join(" ")),
        format!(
            r#"{gcc} -iquote . -o "$d/try" "$d/try.c" {} && cd "$d" && {{ {before}{start}{stopped}; echo "status $?"; {after}}}"#,
            linked.arguments_for(module)
        ),
        r#"rm -r "$d""#.into(),
    ];
    let command = format!("({})", steps.join("; "));
    Some(Evidence::Reproduce(Reproduce {
        command,
        builds_example: true,
        // A list needs its score file too.
        statements: if module == Module::K && watcher == Watcher::Nobody {
            statements
        } else {
            Vec::new()
        },
        note: (watcher == Watcher::Valgrind).then_some(
            "The command needs valgrind. On Debian or Ubuntu: sudo apt install valgrind",
        ),
    }))
}

/// The driver sees only `fopen`, and not `remove` or `rename`, so this looks for paths in the text.
fn may_reach_outside(linked: &Linked, call: &Call) -> bool {
    let files = linked.build.project.sources.files.iter();
    let modules =
        files.filter(|file| !file.path.ends_with("ui.c") && !file.path.ends_with("main.c"));
    let mut code =
        modules.flat_map(|file| file.text.lines()).filter(|line| !line.contains("include"));
    matches!(call, Call::List(_))
        && code.any(|line| ["\"/", "../", "~/", "getenv"].iter().any(|sign| line.contains(sign)))
}

/// The commands that prepare the score file, and that show it afterwards.
fn files(call: &Call) -> (String, String) {
    let Call::List(call) = call else { return (String::new(), String::new()) };
    let name = shell_word(format!("./{}", call.file.replace('/', "_")).as_ref());
    let before = match &call.disk {
        Disk::Missing => String::new(),
        Disk::File(text) => format!("printf '{}' > {name}; ", text.escape_default()),
        Disk::Unwritable => format!("mkdir -p {name}/full; "),
    };
    let shows_file = matches!(call.function, Function::Save) && call.disk != Disk::Unwritable;
    (
        before,
        if shows_file { format!("echo 'The file holds:'; cat {name}; ") } else { String::new() },
    )
}
