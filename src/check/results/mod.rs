//! What grading finds, as data, and both rubrics. The graders make these values and the reports
//! read them, so nothing here imports either.

pub mod evidence;
pub mod game_rubric;
pub mod graded;
pub mod habit;
pub mod input;
pub mod marking;
pub mod race_rubric;
pub mod remark;
pub mod report;
pub mod share;
