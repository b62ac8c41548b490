//! What `make all` says when it cannot build.

use crate::support::{Folder, Ran, script};

fn make_all(folder: &Folder, cargo: &str) -> Ran {
    let makefile = concat!(env!("CARGO_MANIFEST_DIR"), "/Makefile");
    folder.shell(&format!("MAKEFLAGS= make -f '{makefile}' all CARGO={cargo}"))
}

#[test]
fn without_cargo_it_says_where_to_get_rust() {
    let ran = make_all(&Folder::new(), "absent-cargo");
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
        let ran = make_all(&folder, "./cargo");
        assert_eq!((ran.status, ran.err.matches("error[E0308]").count()), (2, 1), "{ran:?}");
        assert!(!ran.err.contains("linking"), "{ran:?}");
    }
}
