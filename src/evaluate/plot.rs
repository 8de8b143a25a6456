//! The tables of an evaluation as line charts, in SVG.

use super::adaptation::Adaptation;
use super::{Side, Strategy};

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 400.0;
/// The edges of the area that the lines are drawn in. The legend is to its right.
const LEFT: f64 = 60.0;
const RIGHT: f64 = 510.0;
const TOP: f64 = 50.0;
const BOTTOM: f64 = 345.0;
/// Those of Okabe and Ito, which colour-blind readers can tell apart. After them the lines are dashed.
const COLOURS: [&str; 6] = ["#0072b2", "#56b4e9", "#009e73", "#e69f00", "#cc79a7", "#777777"];
const OURS: &str = "#d55e00";

/// Lines over steps that are drawn evenly spaced. All texts are our own, and need no escaping.
struct Chart<'a> {
    title: String,
    axis: &'a str,
    steps: &'a [String],
    /// The one that is ours is marked.
    lines: Vec<(&'a str, bool, Vec<f64>)>,
}

impl Side {
    /// The name and the contents of each plot.
    pub(crate) fn plots(&self) -> Vec<(String, String)> {
        let percent = |shares: &[f64]| shares.iter().map(|share| 100.0 * share).collect();
        let mut charts = Vec::new();
        for table in &self.figures.tables {
            let (title, axis) = table.measure.captions();
            let rows = table.rows.iter();
            let lines = rows.map(|it| (it.strategy.name(), it.strategy == Strategy::Mutility, percent(&it.values)));
            let name = serde_json::json!(table.measure).as_str().unwrap_or_default().replace('_', "-");
            charts
                .push((name, Chart { title: format!("{title} (%)"), axis, steps: &table.at, lines: lines.collect() }));
        }
        let Adaptation { at, useful_survivors, .. } = &self.adaptive;
        let orders = Adaptation::ORDERS.into_iter().zip([false, false, true]).zip(useful_survivors);
        let lines = orders.map(|((name, ours), values)| (name, ours, values.clone())).collect();
        let title = "Useful survivors in a class".to_owned();
        charts.push((
            "adaptive".to_owned(),
            Chart { title, axis: "Share of the CPU time of all mutants", steps: at, lines },
        ));

        let tenths: Vec<String> = (1..=10).map(|tenth| tenth.to_string()).collect();
        for row in &self.figures.calibration {
            let (predicted, observed): (Vec<f64>, Vec<f64>) = row.tenths.iter().copied().unzip();
            let lines = vec![("observed", false, percent(&observed)), ("predicted", true, percent(&predicted))];
            let (name, axis) = (row.model.name(), "Tenths of the mutants, by prediction");
            let chart = Chart { title: format!("Calibration of the {name} model (%)"), axis, steps: &tenths, lines };
            charts.push((format!("calibration-{name}"), chart));
        }
        charts.into_iter().map(|(name, chart)| (name, chart.svg())).collect()
    }
}

impl Chart<'_> {
    fn svg(&self) -> String {
        let highest = self.lines.iter().flat_map(|(.., values)| values).fold(0.0, |most: f64, &it| most.max(it));
        let (tick, ticks) = ticks(highest);
        let x = |step: usize| LEFT + (RIGHT - LEFT) * (step as f64 + 0.5) / self.steps.len() as f64;
        let y = |value: f64| BOTTOM - (BOTTOM - TOP) * value / (tick * f64::from(ticks));
        let text = |x: f64, y: f64, anchor: &str, text: &str| {
            format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
        };
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">"#
            ),
            format!(r#"<title>{}</title><rect width="100%" height="100%" fill="white"/>"#, self.title),
            format!(r#"<text x="{LEFT}" y="28" font-size="16">{}</text>"#, self.title),
            text(f64::midpoint(LEFT, RIGHT), BOTTOM + 42.0, "middle", self.axis),
        ];
        for value in (0..=ticks).map(|count| (tick * f64::from(count) * 1e6).round() / 1e6) {
            parts.push(format!(r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#dddddd"/>"##, y(value)));
            parts.push(text(LEFT - 8.0, y(value) + 4.0, "end", &value.to_string()));
        }
        parts.extend(self.steps.iter().enumerate().map(|(step, name)| text(x(step), BOTTOM + 20.0, "middle", name)));
        for (line, (name, ours, values)) in self.lines.iter().enumerate() {
            let (colour, width) = if *ours { (OURS, 3.5) } else { (COLOURS[line % COLOURS.len()], 1.5) };
            let dashes = if line < COLOURS.len() || *ours { "none" } else { "6 3" };
            let pen = format!(r#"fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}""#);
            let points = values.iter().enumerate().map(|(step, &value)| format!("{:.1},{:.1}", x(step), y(value)));
            parts.push(format!(r#"<polyline points="{}" {pen}/>"#, Vec::from_iter(points).join(" ")));
            let height = TOP + 8.0 + 22.0 * line as f64;
            parts.push(format!(r#"<path d="M{} {height}h28" {pen}/>"#, RIGHT + 16.0));
            parts.push(text(RIGHT + 52.0, height + 4.0, "start", name));
        }
        parts.join("\n") + "\n</svg>\n"
    }
}

/// A round step, and how many of them, at most five, reach `highest`.
fn ticks(highest: f64) -> (f64, u32) {
    let least = highest.max(0.01) / 5.0;
    let power = 10f64.powf(least.log10().floor());
    let tick = [1.0, 2.0, 5.0].into_iter().map(|it| it * power).find(|&tick| tick >= least).unwrap_or(10.0 * power);
    (tick, (highest / tick).ceil().max(1.0) as u32)
}

#[test]
fn a_line_runs_from_the_axis_to_the_top_tick() {
    assert_eq!([100.0, 76.0, 3.2].map(ticks), [(20.0, 5), (20.0, 4), (1.0, 4)]);
    let steps = ["a", "b"].map(String::from);
    let svg =
        Chart { title: String::new(), axis: "", steps: &steps, lines: vec![("it", true, vec![0.0, 100.0])] }.svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(document.descendants().find_map(|node| node.attribute("points")), Some("172.5,345.0 397.5,50.0"));
}
