//! Counts what Java code does.

/// Counts events in a file outside the project, which no reset touches.
pub struct Tally(tempfile::NamedTempFile);

impl Tally {
    pub fn new() -> Self {
        Self(tempfile::NamedTempFile::new().unwrap())
    }

    pub fn statement(&self) -> String {
        format!(
            "try (java.io.OutputStream out = new java.io.FileOutputStream({:?}, true)) {{ out.write(0); }} \
             catch (java.io.IOException e) {{ throw new Error(e); }}",
            self.0.path()
        )
    }

    pub fn count(&self) -> u64 {
        self.0.path().metadata().unwrap().len()
    }
}
