//! Windows.

use std::io;
use std::path::{Path, PathBuf};

use tokio::process::{Child, Command};
use win32job::{ExtendedLimitInfo, Job};

/// The commands that may start Python, best first. Only `python` follows an active conda
/// environment. Where it is the stub that points to the Store, it fails, and `py` is next.
pub(crate) const PYTHONS: &[&str] = &["python", "py", "python3"];

/// A real path here starts with `\\?\`, which many programs cannot use.
pub(crate) fn path_as_programs_see_it(path: &Path) -> PathBuf {
    path.into()
}

/// A child and every process that it starts. They are all killed when this is dropped.
pub(crate) struct ProcessTree {
    _job: Job,
}

impl ProcessTree {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, ProcessTree)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.kill_on_drop(true).spawn()?;
        if let Some(handle) = child.raw_handle() {
            // This fails if the child has ended already, which is no harm.
            let _ = job.assign_process(handle as isize);
        }
        Ok((child, ProcessTree { _job: job }))
    }
}
