"""Who lived at each address, and when."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ....core import tables
from ....core.arrays import Times
from ....core.errors import AirshedError
from ....core.exposure import Calendar, Stays
from ...job import Job
from ..features import Features
from ..study import date_order


def read_stays(job: Job, addresses: Features, calendar: Calendar) -> tuple[Stays, Features]:
    """The stays, and a table with a row for each person, in order of first appearance."""
    frame = addresses.frame
    if name := job.text("PERSON"):
        column = tables.column(frame, name)
        labels = tables.labels(column)
        if len(unnamed := np.flatnonzero(labels == "")):
            raise AirshedError(f"Row {unnamed[0] + 1} has no {name}. Fill it in, or unset PERSON.")
        person = pd.factorize(labels)[0]
        identities = frame[[column.name]].iloc[np.unique(person, return_index=True)[1]]
        people = Features(identities.reset_index(drop=True), fields=addresses.fields)
    else:
        person = np.arange(len(frame))
        people = Features(pd.DataFrame({"row": person + 1}))
    (starts, _), (ends, end_kind) = (_dates(job, frame, n) for n in ("START_FIELD", "END_FIELD"))
    if starts is None and ends is None and len(calendar) > 1:
        job.warn("With no START_FIELD or END_FIELD, every address gets all of the map's dates.")
    elif not calendar.kind and (starts is not None or ends is not None):
        job.warn("MAP has no date, so it is taken to hold on every date.")
    return Stays.of(person, calendar, starts, ends, end_kind), people


def _dates(job: Job, frame: pd.DataFrame, parameter: str) -> tuple[Times | None, str]:
    if not (name := job.text(parameter)):
        return None, "day"
    # People move on the first of a month, and that day must not be taken for the whole month.
    return tables.dates(tables.column(frame, name), date_order(job), as_written=True)
