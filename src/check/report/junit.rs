//! The report for GitLab: a test suite for each submission, and a test case for each check.

use super::{terminal, wording};
use crate::check::Report;
use crate::check::results::graded::{Graded, Outcome};
use crate::text::markup;

pub fn render(report: &Report) -> String {
    let suites: String = report.class.iter().map(suite).collect();
    let (name, counts) = (report.marking.assignment.command(), counts(&report.class));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"{name}\" {counts}>\n{suites}</testsuites>\n"
    )
}

fn counts(class: &[Graded]) -> String {
    let [passed, failed, skipped, errors] =
        [Outcome::Pass, Outcome::Fail, Outcome::Skipped, Outcome::NotGraded]
            .map(|outcome| class.iter().map(|graded| graded.count(outcome)).sum::<usize>());
    let tests = passed + failed + skipped + errors;
    format!("tests=\"{tests}\" failures=\"{failed}\" skipped=\"{skipped}\" errors=\"{errors}\"")
}

fn suite(graded: &Graded) -> String {
    let submission = markup(&graded.submission.name);
    let counts = counts(std::slice::from_ref(graded));
    let mut xml = format!("  <testsuite name=\"{submission}\" {counts}>\n");
    for check in &graded.marks {
        let (name, remark) =
            (markup(&check.id.title()), markup(terminal::result(graded, check).trim()));
        let body = match check.outcome {
            Outcome::Pass => String::new(),
            Outcome::Skipped => format!("<skipped message=\"{remark}\"/>"),
            Outcome::NotGraded => {
                format!(
                    "<error message=\"not graded\">{}</error>",
                    markup(&wording::headline(graded))
                )
            }
            // GitLab shows the body alone.
            Outcome::Fail => {
                let faults = graded.faults_of(check.id);
                let lines = faults.flat_map(|fault| {
                    [wording::title(&fault.id)].into_iter().chain(terminal::details(fault))
                });
                let details: String = lines.map(|line| markup(&line) + "\n").collect();
                format!("<failure message=\"{remark}\">{details}</failure>")
            }
        };
        xml += &format!(
            "    <testcase classname=\"{submission}\" name=\"{name}\">{body}</testcase>\n"
        );
    }
    xml + "  </testsuite>\n"
}
