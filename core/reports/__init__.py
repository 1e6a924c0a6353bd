"""Self-contained HTML reports, made of `exhibits`."""

from .data import data_exhibits, extent_of, intake_sentence, settings_table
from .fit import fit_report
from .held_out import WITHOUT_COVARIATES, map_verdict
from .page import Report
from .validation import comparison_report, validation_report

__all__ = [
    "WITHOUT_COVARIATES",
    "Report",
    "comparison_report",
    "data_exhibits",
    "extent_of",
    "fit_report",
    "intake_sentence",
    "map_verdict",
    "settings_table",
    "validation_report",
]
