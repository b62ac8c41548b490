//! The report for GitLab: a test suite for each submission, and a test case for each check.

use super::{Graded, Outcome, Report};
use crate::text::harmless;

pub fn render(report: &Report) -> String {
    let suites: String = report.class.iter().map(suite).collect();
    let (name, counts) = (report.command, counts(&report.class));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"{name}\" {counts}>\n{suites}</testsuites>\n"
    )
}

fn counts(class: &[Graded]) -> String {
    let [passed, failed, skipped] = [Outcome::Pass, Outcome::Fail, Outcome::Skipped]
        .map(|outcome| class.iter().map(|graded| graded.count(outcome)).sum::<usize>());
    format!("tests=\"{}\" failures=\"{failed}\" skipped=\"{skipped}\"", passed + failed + skipped)
}

fn suite(graded: &Graded) -> String {
    let submission = escape(&graded.name);
    let counts = counts(std::slice::from_ref(graded));
    let mut xml = format!("  <testsuite name=\"{submission}\" {counts}>\n");
    for (index, check) in graded.checks.iter().enumerate() {
        let (name, remark) = (escape(check.name.trim()), escape(check.remark.trim()));
        let body = match check.outcome {
            Outcome::Pass => String::new(),
            Outcome::Skipped => format!("<skipped message=\"{remark}\"/>"),
            Outcome::Fail => {
                let findings = graded.findings.iter().filter(|found| found.checks.contains(&index));
                let lines =
                    findings.flat_map(|found| [&found.title].into_iter().chain(&found.lines));
                let details: String = lines.map(|line| escape(line) + "\n").collect();
                format!("<failure message=\"{remark}\">{details}</failure>")
            }
        };
        xml += &format!(
            "    <testcase classname=\"{submission}\" name=\"{name}\">{body}</testcase>\n"
        );
    }
    xml + "  </testsuite>\n"
}

/// XML 1.0 cannot hold most control characters at all, so they are spelled out first.
fn escape(text: &str) -> String {
    harmless(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
