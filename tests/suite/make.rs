//! `make` in surroundings that are not a fresh clone on a ready machine.

use crate::support::{Folder, Ran, run, script};

fn make(folder: &Folder, arguments: &str) -> Ran {
    let makefile = concat!(env!("CARGO_MANIFEST_DIR"), "/Makefile");
    folder.shell(&format!("MAKEFLAGS= make -f '{makefile}' {arguments}"))
}

#[test]
fn without_cargo_it_says_where_to_get_rust() {
    let ran = make(&Folder::new(), "all CARGO=absent-cargo");
    let first = ran.err.lines().next().unwrap();
    assert!(ran.status == 2 && first.starts_with("Rust is missing"), "{ran:?}");
    assert!(first.contains("https://rustup.rs") && !ran.err.contains("linking"), "{ran:?}");
}

#[test]
fn a_compile_error_is_printed_once() {
    for failing in ["*", "*--bin*"] {
        let folder = Folder::new();
        let cargo = format!("case \"$*\" in {failing}) echo 'error[E0308]' >&2; exit 101; esac");
        script(&folder, "cargo", &cargo);
        let ran = make(&folder, "all CARGO=./cargo");
        assert_eq!((ran.status, ran.err.matches("error[E0308]").count()), (2, 1), "{ran:?}");
        assert!(!ran.err.contains("linking"), "{ran:?}");
    }
}

#[test]
fn a_folder_with_a_programs_name_stops_the_build_and_outlasts_clean() {
    for (name, other) in [("race", "game"), ("game", "race")] {
        let folder = Folder::new();
        folder.write(&format!("{name}/one.out"), "reference");
        let cargo = r#"mkdir -p target/release
            for name in race game; do touch target/release/$name; echo "/target/release/$name\""; done"#;
        script(&folder, "cargo", cargo);
        let ran = make(&folder, "all CARGO=./cargo");
        assert!(
            ran.status == 2 && ran.err.contains(&format!("./{name}, since a folder")),
            "{ran:?}"
        );

        make(&folder, &format!("{other} CARGO=./cargo")).ok();
        assert!(folder.path(other).is_file());
        make(&folder, "clean").ok();
        assert_eq!(folder.names_in(""), ["cargo", name, "script.tmp"]);
        assert_eq!(folder.names_in(name), ["one.out"]);
        assert_eq!(folder.read(&format!("{name}/one.out")), "reference");
    }
}

#[test]
fn a_workspace_in_a_folder_above_is_not_ours() {
    let folder = Folder::new();
    folder.write("Cargo.toml", "[workspace]\n");
    folder.write("clone/Cargo.toml", include_str!("../../Cargo.toml"));
    folder.write("clone/src/lib.rs", "");
    let arguments = "locate-project --workspace --manifest-path clone/Cargo.toml";
    let root = run(&mut folder.command(env!("CARGO"), arguments), "").ok();
    assert!(root.contains("/clone/Cargo.toml"), "{root}");
}
