//! The tables of an evaluation as line charts, in SVG.

use plotters::prelude::*;

use super::adaptation::Adaptation;
use super::{Side, Strategy};
use crate::{Error, Result};

/// Those of Okabe and Ito, which colour-blind readers can tell apart, with a grey.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(86, 180, 233),
    RGBColor(0, 158, 115),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(119, 119, 119),
    RGBColor(0, 0, 0),
];
const OURS: RGBColor = RGBColor(213, 94, 0);

/// Lines over steps that are drawn evenly spaced.
struct Chart<'a> {
    title: String,
    axis: &'a str,
    steps: &'a [String],
    /// The one that is ours is marked.
    lines: Vec<(&'a str, bool, Vec<f64>)>,
}

impl Side {
    /// The name and the contents of each plot.
    pub(crate) fn plots(&self) -> Result<Vec<(String, String)>> {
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
        charts.into_iter().map(|(name, chart)| Ok((name, chart.svg().map_err(Error::internal)?))).collect()
    }
}

impl Chart<'_> {
    fn svg(&self) -> Result<String, DrawingAreaErrorKind<std::io::Error>> {
        let highest = self.lines.iter().flat_map(|(.., values)| values).fold(0.01, |most: f64, &it| most.max(it));
        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, (720, 400)).into_drawing_area();
            area.fill(&WHITE)?;
            let mut builder = ChartBuilder::on(&area);
            builder.caption(&self.title, ("sans-serif", 20)).margin(12).x_label_area_size(45).y_label_area_size(45);
            let mut chart = builder.build_cartesian_2d(0..self.steps.len().max(2) - 1, 0.0..highest * 1.05)?;
            let step = |&at: &usize| self.steps.get(at).cloned().unwrap_or_default();
            chart
                .configure_mesh()
                .light_line_style(TRANSPARENT)
                .y_labels(6)
                .x_label_formatter(&step)
                .x_desc(self.axis)
                .draw()?;
            for ((name, ours, values), colour) in self.lines.iter().zip(COLOURS.iter().cycle()) {
                let pen = if *ours { OURS.stroke_width(4) } else { colour.stroke_width(2) };
                let line = chart.draw_series(LineSeries::new(values.iter().copied().enumerate(), pen))?;
                line.label(*name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], pen));
            }
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::UpperLeft)
                .background_style(WHITE.mix(0.8))
                .draw()?;
        }
        Ok(svg)
    }
}

#[test]
fn a_chart_has_its_line_and_its_labels() {
    let steps = ["a", "b", "c"].map(String::from);
    let lines = vec![("it", true, vec![0.0, 100.0, 50.0])];
    let svg = Chart { title: "x < y".to_owned(), axis: "axis", steps: &steps, lines }.svg().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = Vec::from_iter(document.descendants().filter_map(|node| Some(node.text()?.trim())));
    assert!(["x < y", "axis", "it", "a", "b", "c", "100.0"].iter().all(|text| texts.contains(text)), "{texts:?}");
    let points =
        document.descendants().find(|node| node.attribute("stroke") == Some("#D55E00")).unwrap().attribute("points");
    let heights = points.unwrap().split_whitespace().map(|point| point.split_once(',').unwrap().1.parse().unwrap());
    let [zero, hundred, fifty]: [i32; 3] = Vec::from_iter(heights).try_into().unwrap();
    assert!(hundred < zero && (zero + hundred - 2 * fifty).abs() <= 1);
}
