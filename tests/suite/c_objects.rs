//! `make k.o hof.o ui.o`, linked into C programs.

use std::fs;
use std::path::Path;

use crate::support::{Folder, GAME, c_project, fixture_text, has_tool, run};

const STRICT_GCC: &str = "gcc -std=c11 -Werror -Wall -Wconversion";
const MODULES: [&str; 3] = ["k", "hof", "ui"];

/// The C project, with our objects beside its sources.
fn project_with_objects() -> Folder {
    // A copy of the project, so that `make` leaves nothing in the checkout.
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("objects");
    let turn = fs::File::create(copy.with_extension("lock")).unwrap();
    turn.lock().unwrap();
    let script = r#"mkdir -p "$1" && rm -rf "$1/src" && cd "$0" &&
        cp -Rp Cargo.toml Cargo.lock Makefile src tests "$1" &&
        make -C "$1" k.o hof.o ui.o ui_pointer.o"#;
    let folder = c_project();
    let made =
        run(folder.command("sh", "-c").args([script, env!("CARGO_MANIFEST_DIR")]).arg(&copy), "");
    assert_eq!(made.status, 0, "{}", made.err);
    for object in MODULES.map(|module| format!("{module}.o")) {
        fs::copy(copy.join(&object), folder.path("ps2").join(object)).unwrap();
    }
    fs::copy(copy.join("ui_pointer.o"), folder.path("ui_pointer.o")).unwrap();
    folder
}

/// The prefix that runs a program under valgrind, which prints each error and leak.
fn valgrind() -> &'static str {
    if has_tool("valgrind") { "valgrind -q --leak-check=full --show-leak-kinds=all" } else { "" }
}

#[test]
fn each_object_exports_its_own_functions_and_nothing_else() {
    let folder = project_with_objects();
    let exports = |module| {
        folder.shell(&format!("nm -gP --defined-only ps2/{module}.o | cut -d' ' -f1 | xargs")).ok()
    };
    assert_eq!(
        MODULES.map(exports),
        [
            "add_random_tile is_game_won is_move_possible update\n",
            "add_player load save\n",
            "render\n"
        ]
    );
}

#[test]
fn every_mix_with_c_modules_plays_the_games_that_game_plays() {
    let folder = project_with_objects();
    let (won, lost) = (
        fixture_text("options/game/seed-2048-won.in"),
        fixture_text("options/game/seed-7-lost.in"),
    );
    let games = [
        (7, "Ada", &lost[..]),
        (2048, "Bob", &won),
        (u32::MAX, "Eva", &lost),
        (7, "Jan", &lost),
        (1, "Ivo", "aawds"),
    ];
    let transcripts = games.map(|(seed, name, moves)| {
        folder.game(&format!("--seed {seed} --name {name} --scores expected"), moves).ok()
    });

    for mix in 0..8 {
        let part = |index: usize| format!("{}.{}", MODULES[index], ["o", "c"][mix >> index & 1]);
        let parts = [0, 1, 2].map(part).join(" ");
        folder.shell(&format!("rm -f score; cd ps2; {STRICT_GCC} main.c {parts} -lm")).ok();
        for ((seed, name, moves), transcript) in games.iter().zip(&transcripts) {
            let mut client = folder.command(folder.path("ps2/a.out"), &format!("{seed} {name}"));
            assert_eq!(&run(&mut client, moves).ok(), transcript, "{parts}");
        }
        assert_eq!(folder.read("score"), folder.read("expected"), "{parts}");
    }
}

#[test]
fn odd_arguments_get_what_the_headers_promise() {
    let folder = project_with_objects();
    folder.write("edges.c", fixture_text("c/edges.c"));
    let headers = concat!(env!("CARGO_MANIFEST_DIR"), "/src/capi");
    let script =
        format!("{STRICT_GCC} -I '{headers}' edges.c ps2/*.o -lm && {} ./a.out", valgrind());
    let printed = folder.shell(&script).ok();
    assert!(printed.starts_with("before score: 2147483647\n+---+---+---+---+\n| ? | ? |"));
    assert!(printed.ends_with("+\nafter"));
}

#[test]
fn the_c_client_and_game_are_clean_under_valgrind() {
    let folder = project_with_objects();
    folder.write("moves", fixture_text("options/game/seed-7-lost.in"));
    folder.write("score", "Ada 5\n");
    folder.shell(&format!("cd ps2; {STRICT_GCC} main.c k.o hof.o ui.o -lm")).ok();
    // Rust's runtime keeps one block of its own reachable to the end.
    let lost_only = valgrind().replace("=all", "=definite,indirect,possible");
    for command in [
        format!("{} ps2/a.out 7 Eva", valgrind()),
        format!("{lost_only} '{GAME}' --seed 7 --name Jan"),
    ] {
        let transcript = folder.shell(&format!("{command} < moves")).ok();
        assert_eq!(transcript, fixture_text("options/game/seed-7-lost.out"));
    }
    assert_eq!(folder.read("score"), "Jan 2248\nEva 2248\nAda 5\n");
}

#[test]
fn a_main_that_passes_render_a_pointer_has_its_own_object() {
    let folder = project_with_objects();
    folder.write("ps2/ui.h", include_str!("../../src/capi/ui_pointer.h"));
    folder.write("ps2/main.c", folder.read("ps2/main.c").replace("render(game)", "render(&game)"));
    let script = format!("cd ps2; {STRICT_GCC} main.c k.o hof.o ../ui_pointer.o -lm");
    let played = folder.shell(&format!("{script} && echo aawds | ./a.out 1 Eva")).ok();
    assert_eq!(played, fixture_text("game/seed-1-quit.out"));
}
