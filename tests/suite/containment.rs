//! What a submission cannot do. Every target here is a decoy that the test sets up.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::{fs, io};

use crate::support::{Folder, RACE, eventually, fixture_text, rules, run, script, send_signal};

/// False, with a notice, where the kernel cannot contain everything.
pub fn has_sandbox() -> bool {
    let report = run(Folder::new().command(RACE, "check --count 1").arg(RACE), "").ok();
    assert!(report.contains("Sandbox: on") || report.contains("Not contained: "), "{report}");
    crate::support::is_there("a kernel with Landlock 6 and seccomp", report.contains("Sandbox: on"))
}

/// How many processes have `mark` among their arguments.
fn processes_with(mark: &str) -> usize {
    let command_lines =
        fs::read_dir("/proc").unwrap().flatten().map(|p| fs::read(p.path().join("cmdline")));
    command_lines
        .flatten()
        .filter(|line| line.split(|&b| b == 0).any(|word| word == mark.as_bytes()))
        .count()
}

/// A script that starts two children and then does `last`. Returns their mark.
fn script_with_children(folder: &Folder, id: u32, last: &str) -> String {
    let mark = format!("99.{}{id}", std::process::id());
    script(
        folder,
        "parent",
        &format!("trap '' INT TERM\nsleep {mark} &\nsetsid sleep {mark} 2>&- &\n{last}"),
    );
    mark
}

#[test]
fn only_its_own_folder_is_open_to_a_program_and_a_denial_is_no_crash() {
    if !has_sandbox() {
        return;
    }
    let (folder, listener) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    listener.set_nonblocking(true).unwrap();
    let mut neighbour = folder.command("sleep", "99").spawn().unwrap();
    let decoys = ["read", "remove", "write"];
    decoys.iter().for_each(|name| folder.write(&format!("nested/decoy/{name}"), "decoy"));
    folder.write("a.c", fixture_text("c/trespasser.c"));
    let (decoy, port) = (folder.path("nested/decoy"), listener.local_addr().unwrap().port());
    let flags = format!("-DDECOY={decoy:?} -DPORT={port} -DNEIGHBOUR={}", neighbour.id());
    let mailbox = UnixDatagram::bind(decoy.join("mailbox")).unwrap();
    mailbox.set_nonblocking(true).unwrap();
    let check = |options: &str, landlock: u32| {
        let mut command =
            folder.command(RACE, &format!("check --count 1 --no-memory a.c {options}"));
        run(command.env("CFLAGS", &flags).env("CHECK_LANDLOCK_ABI", landlock.to_string()), "").out
    };

    for landlock in 1..=6 {
        let report = check("", landlock);
        // The last attempt is a signal, which an older Landlock lets through.
        let (signal, statement) =
            if landlock < 6 { ('y', "Not contained: signals") } else { ('n', "Sandbox: on") };
        assert!(
            report.contains(&format!("\"y{}{signal}\"", "n".repeat(12)))
                && report.contains(statement),
            "{report}"
        );
    }
    assert_eq!(folder.names_in("nested/decoy"), ["mailbox", "read", "remove", "write"]);
    assert_eq!(mailbox.recv(&mut [0]).unwrap_err().kind(), io::ErrorKind::WouldBlock);
    assert_eq!(folder.read("nested/decoy/write"), "decoy");
    assert_ne!(decoy.join("read").metadata().unwrap().permissions().mode() & 0o777, 0o777);
    assert_eq!(listener.accept().unwrap_err().kind(), io::ErrorKind::WouldBlock);

    // The same attempts do work without the sandbox.
    let report = check("--no-sandbox", 6);
    assert!(report.contains("Sandbox: off") && report.contains("\"yyyyy"), "{report}");
    assert!(folder.read("nested/decoy/write").is_empty() && listener.accept().is_ok());
    assert!(mailbox.recv(&mut [0]).is_ok());
    neighbour.kill().unwrap();
    neighbour.wait().unwrap();
}

#[test]
fn the_compiler_sees_a_header_beside_the_source_and_no_classmates_file() {
    let folder = Folder::new();
    folder.write("class/right.c", fixture_text("c/race.c"));
    folder.write("class/own.h", fixture_text("c/race.c"));
    folder.write("class/a.c", "#include \"own.h\"");
    folder.write("class/b.c", "#include \"right.c\"");
    folder.write("class/c.c", format!("#include {:?}", folder.path("class/right.c")));
    let found = rules(&folder, "--count 10 class/a.c class/b.c class/c.c");
    assert_eq!(found[..2], ["", "compile"]);
    assert!(found[2] == "compile" || !has_sandbox());
}

#[test]
fn the_disk_and_the_number_of_processes_are_limited() {
    let folder = Folder::new();
    script(&folder, "disk", "for n in 1 2 3; do head -c 50000000 /dev/zero > $n; done; sleep 99");
    script(&folder, "crowd", "for n in $(seq 70); do sleep 99 & done; wait");
    let report = folder.race("check --count 1 --timeout 30 disk crowd", "").out;
    assert!(
        report.contains("beyond the disk limit") && report.contains("over 64 processes"),
        "{report}"
    );
}

#[test]
fn a_child_left_behind_neither_fails_its_parent_nor_survives() {
    let folder = Folder::new();
    let mark = script_with_children(&folder, 1, &format!("exec '{RACE}'"));
    if has_sandbox() {
        assert_eq!(
            (rules(&folder, "--count 10 parent"), processes_with(&mark)),
            (vec!["".into()], 0)
        );
    }
}

#[test]
fn a_signal_to_the_grader_leaves_no_process_no_folder_and_the_old_report() {
    let signals = [("INT", libc::SIGINT), ("KILL", libc::SIGKILL)];
    for (name, signal) in signals.into_iter().filter(|_| has_sandbox()) {
        let folder = Folder::new();
        folder.write("old.csv", "old");
        fs::create_dir(folder.path("tmp")).unwrap();
        let mark = script_with_children(&folder, signal as u32, "wait");
        let mut command = folder.command(RACE, "check --timeout 100 --jobs 2 --csv old.csv parent");
        let mut grader =
            command.env("TMPDIR", folder.path("tmp")).stdout(Stdio::null()).spawn().unwrap();
        assert!(eventually(|| processes_with(&mark) >= 2));
        send_signal(name, grader.id());
        assert_eq!(grader.wait().unwrap().signal(), Some(signal));
        assert!(
            eventually(|| processes_with(&mark) == 0 && folder.names_in("tmp").is_empty()),
            "{name}"
        );
        assert_eq!(folder.read("old.csv"), "old");
    }
}
