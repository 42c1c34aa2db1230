//! Rating against seconds a move on a C64, as SVG.

use anyhow::Result;
use plotters::prelude::*;

use super::strength::{Strength, c64_seconds};

const SIZE: (u32, u32) = (560, 380);
const COLOUR: RGBColor = RGBColor(0xa6, 0x3a, 0x0c);

struct Point {
    level: u8,
    seconds: f64,
    rating: f64,
    error: f64,
}

/// `None` if no level has both a rating and a cost.
pub fn draw(strength: &Strength) -> Result<Option<String>> {
    let points = strength.levels.iter().filter_map(|level| {
        Some(Point {
            level: level.level,
            seconds: c64_seconds(level)?.max(0.1),
            rating: level.rating?.into(),
            error: level.rating_err?.into(),
        })
    });
    let points: Vec<_> = points.collect();
    let ends =
        || points.iter().flat_map(|point| [point.rating - point.error, point.rating + point.error]);
    let Some((low, high)) = ends().reduce(f64::min).zip(ends().reduce(f64::max)) else {
        return Ok(None);
    };

    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let font = ("sans-serif", 20);
        let mut chart = ChartBuilder::on(&area)
            .margin(10)
            .margin_right(24)
            .x_label_area_size(52)
            .y_label_area_size(76)
            .build_cartesian_2d((0.1..1000.0).log_scale(), low - 50.0..high + 50.0)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .y_labels(6)
            .bold_line_style(BLACK.mix(0.12))
            .label_style(font)
            .x_desc("Seconds a move on a C64")
            .y_desc("Rating")
            .x_label_formatter(&|seconds: &f64| {
                format!("{seconds:.*}", usize::from(*seconds < 0.5))
            })
            .y_label_formatter(&|rating| format!("{rating:.0}"))
            .draw()?;
        let line = points.iter().map(|point| (point.seconds, point.rating));
        chart.draw_series(LineSeries::new(line, COLOUR.stroke_width(2)))?;
        chart.draw_series(points.iter().map(|&Point { seconds, rating, error, .. }| {
            ErrorBar::new_vertical(
                seconds,
                rating - error,
                rating,
                rating + error,
                COLOUR.filled(),
                8,
            )
        }))?;
        chart.draw_series(points.iter().map(|point| {
            EmptyElement::at((point.seconds, point.rating))
                + Text::new(point.level.to_string(), (7, 5), font.into_font().color(&COLOUR))
        }))?;
        area.present()?;
    }
    Ok(Some(svg))
}
