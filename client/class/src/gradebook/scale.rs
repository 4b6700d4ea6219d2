//! An import takes each number as it is, so the sheet and the column must be out of the same.

use anyhow::{Result, bail};

/// What the instructor has said to do if they are not.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ScaleChoice {
    #[default]
    Refuse,
    /// Convert the scores to the column's maximum.
    Convert,
    /// Send the scores as they are.
    AsIs,
}

pub(super) struct Scale {
    factor: f64,
    /// What a score that is sent is out of, if that is known.
    pub out_of: Option<f64>,
}

impl Scale {
    /// `out_of` is the sheet's, and `maximum` the column's.
    pub(super) fn between(
        out_of: Option<f64>,
        maximum: Option<f64>,
        choice: ScaleChoice,
    ) -> Result<Scale> {
        match (out_of, maximum) {
            _ if choice == ScaleChoice::AsIs => Ok(Scale { factor: 1.0, out_of }),
            (Some(out_of), Some(maximum))
                if choice == ScaleChoice::Convert || out_of == maximum =>
            {
                Ok(Scale { factor: maximum / out_of, out_of: Some(maximum) })
            }
            (Some(out_of), Some(maximum)) => bail!(
                "the scores are out of {out_of}, but the column's maximum is {maximum}; add --scale to \
                 convert them, or --as-is to send them unchanged"
            ),
            (Some(out_of), None) => bail!(
                "the scores are out of {out_of}, and the export does not say what the column takes, so \
                 --scale cannot convert them; make sure that it takes points out of {out_of}, and add --as-is. \
                 In Moodle, the grading worksheet does say, with --column Grade"
            ),
            (None, _) => bail!(
                "the sheet does not say what its scores are out of, which --scale needs too; add a column \
                 out_of with that number, or --as-is to send them unchanged"
            ),
        }
    }

    /// A converted score is rounded to hundredths.
    pub(super) fn convert(&self, score: f64) -> f64 {
        if self.factor == 1.0 { score } else { (score * self.factor * 100.0).round() / 100.0 }
    }

    /// Such as `9 of 10`.
    pub(super) fn describe(&self, score: f64) -> String {
        self.out_of.map_or(score.to_string(), |out_of| format!("{score} of {out_of}"))
    }
}
