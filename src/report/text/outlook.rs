//! The lines of a summary that say what the selection is expected to buy.

use std::io;

use super::Page;
use crate::report::Summary;
use crate::report::style::Tone;
use crate::select::Prospect;

impl Page<'_> {
    pub(super) fn outlook(&mut self, summary: &Summary) -> io::Result<()> {
        let Some((outlook, cut)) = summary.expected.as_ref().and_then(|it| Some((it, it.cut?))) else { return Ok(()) };
        let percent = |prospect: Prospect| format!("{}%", (100.0 * prospect.completeness + 1e-9).floor());
        if (1..summary.mutants - summary.suppressed).contains(&cut.mutants) {
            let (completeness, least) = (self.paint(Tone::Strong, percent(cut)), cut.min_utility);
            let condition = format!("from killing the mutants down to utility {least}");
            self.fact("Expected", format_args!("about {completeness} test completeness {condition}"))?;
        } else if cut.mutants > 0 && summary.run.is_none() {
            let [tenth, quarter, half] = [10, 25, 50].map(|budget| percent(outlook.curve[budget]));
            let rest = format!("{quarter} from a quarter, {half} from half");
            self.fact("Expected", format_args!("about {tenth} test completeness from killing the best tenth, {rest}"))?;
        } else {
            return Ok(());
        }
        let caveat =
            format!("a share of the hardest mutants, as simulated on {}; not your tests' score", outlook.measured_on);
        self.fact("", self.paint(Tone::Faint, caveat))
    }
}
