//! The two rules of `verify`, over seeded random folders.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{Folder, RACE, fixture_text, run};

const INPUT: &str = "4999 2 12\n9 2\n3 8\n";
/// Races with different logs, and inputs that are refused with either status.
const INPUTS: [&str; 4] = [INPUT, "7 0 10", "1 0 9", "1 1 10 0 5"];

/// An input and its reference, with `#` for a number.
const PAIRS: [(&str, &str); 9] = [
    ("#.in", "#.out"),
    ("deep/#.IN", "deep/#.ans"),
    ("input#.txt", "output#.txt"),
    ("input.#", "output.#"),
    ("in/t.#", "out/t.#"),
    ("in/input#", "out/input#"),
    ("stdin/s/#", "stdout/s/#"),
    ("input/#.txt", "output/#.txt"),
    ("input/input#.txt", "output/output#.txt"),
];
const STRAYS: [&str; 12] = [
    "#.in.txt",
    "#.out.txt",
    "in#.txt",
    "out#.txt",
    "expected/#",
    "notes/#/README",
    "in/#/README.md",
    "out/#/readme.txt",
    "input#.c",
    "output#.h",
    "in/generate#.py",
    "input/#/Makefile",
];

/// Up to `most` names that are made of these parts, and so often collide.
fn random_names(random: &mut Random, most: usize) -> BTreeSet<String> {
    let folders = ["", "", "in/", "in/", "out/", "input/", "output/", "in/in/", "stdin/", "x/"];
    let stems = ["t", "T", "t.1", "input", "input1", "Input1", "output", "output1", "README"];
    let extensions = ["", ".1", ".2", ".in", ".in", ".txt", ".dat", ".in.txt"];
    let mut names = BTreeSet::new();
    for _ in 0..random.random_range(1..=most) {
        let parts = [&folders[..], &stems, &extensions].map(|all| *all.choose(random).unwrap());
        names.insert(parts.concat());
    }
    // These two may be folders.
    names.retain(|name| name != "input" && name != "output");
    names
}

#[test]
fn pairs_are_read_and_the_other_files_are_named_or_counted() {
    let mut random = Random::seed_from_u64(1);
    let log = fixture_text("race/teleport-and-elimination.out");
    for round in 0..100 {
        let folder = Folder::new();
        let (pairs, strays) = (random.random_range(1..6), random.random_range(0..14));
        let mut references = Vec::new();
        for number in 0..pairs {
            let (input, output) = PAIRS.choose(&mut random).unwrap();
            let [input, output] =
                [input, output].map(|name| name.replace('#', &number.to_string()));
            folder.write(&input, INPUT);
            folder.write(&output, &log);
            references.push(output);
        }
        let strays = Vec::from_iter((0..strays).map(|number| {
            STRAYS.choose(&mut random).unwrap().replace('#', &format!("x{number}x"))
        }));
        strays.iter().for_each(|stray| folder.write(stray, "wrong"));

        let mut reports = vec![folder.race("verify . --strict", "").ok()];
        assert!(reports[0].ends_with(&format!("{pairs} matched, 0 differing, 0 missing\n")));
        if round % 5 == 0 {
            reports.push(run(folder.command(RACE, "check --cases .").arg(RACE), "").ok());
        }
        for report in reports {
            let named =
                strays.iter().filter(|stray| report.contains(&format!("./{stray}"))).count();
            let is_rest_counted = report.contains(&format!("and {} more", strays.len() - named));
            assert!(named == strays.len() || (named > 0 && is_rest_counted), "{strays:?} {report}");
        }
        folder.write(references.choose(&mut random).unwrap(), "wrong");
        assert_eq!(folder.race("verify .", "").status, 1, "{references:?}");
    }
}

/// No file is a race or a log, so a file that is read shows in the report.
#[test]
fn whatever_the_names_every_file_is_read_or_named() {
    let mut random = Random::seed_from_u64(2);
    for _ in 0..300 {
        let folder = Folder::new();
        let mut names = random_names(&mut random, 8);
        names.extend(["t.out", "out/t.ans"].choose(&mut random).map(|&name| name.into()));
        names.iter().for_each(|name| folder.write(name, "wrong"));
        let ran = folder.race("verify .", "");
        let report = ran.out + &ran.err;
        let words = BTreeSet::from_iter(report.split([' ', ',', ';', '\n']));
        let unnamed = names.iter().filter(|name| !words.contains(format!("./{name}").as_str()));
        for name in unnamed {
            // A case whose input cannot be read is told without its references. With a race for
            // every other file, this one must show as a reference that differs.
            names.iter().for_each(|other| folder.write(other, INPUT));
            let report = folder.race("verify .", "").out;
            assert!(
                report.contains(&format!("Reference: ./{name}\n")),
                "{name} {names:?} {report}"
            );
        }
    }
}

#[test]
fn after_write_missing_has_ended_with_0_so_does_verify() {
    let mut random = Random::seed_from_u64(3);
    let mut written = 0;
    for _ in 0..500 {
        let folder = Folder::new();
        let names = random_names(&mut random, 12);
        names.iter().for_each(|name| folder.write(name, INPUTS.choose(&mut random).unwrap()));
        let arguments = [".", ".", "in out", "in ."].choose(&mut random).unwrap();
        let writing = folder.race(&format!("verify {arguments} --write-missing"), "");
        if writing.status == 0 {
            written += 1;
            let ran = folder.race(&format!("verify {arguments}"), "");
            let is_noted = [&writing, &ran].iter().any(|ran| ran.out.contains("Note: refused"));
            assert!(ran.status == 0 && !is_noted, "{arguments} {names:?} {writing:?} {ran:?}");
            let statuses = folder.shell("find . -name '*.status'").ok().lines().count();
            assert_eq!(writing.out.matches(" was refused with ").count(), statuses, "{writing:?}");
        }
    }
    assert!(written > 200, "{written}");
}
