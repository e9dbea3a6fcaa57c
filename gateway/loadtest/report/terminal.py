"""Live progress and the closing table."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from gateway.loadtest.figures import Figures, Observations, spread
from gateway.loadtest.report import wording

LOG_SECONDS = 10
RECENT_TURNS = 100


@contextlib.contextmanager
def progress(console: Console, calls: int) -> Iterator[Callable[[Observations], None]]:
    """A bar on a terminal, and elsewhere a line every few seconds."""
    columns = (BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}"))
    shown = console.is_terminal
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=2, disable=not shown
    ) as bar:
        task, logged = bar.add_task("Dialling", total=calls), time.monotonic()

        def update(seen: Observations) -> None:
            nonlocal logged
            if shown:
                bar.update(task, completed=len(seen.calls), description=_status(seen, calls))
            elif time.monotonic() - logged > LOG_SECONDS:
                logged = time.monotonic()
                console.print(_status(seen, calls), soft_wrap=True)

        yield update


def show(console: Console, figures: Figures) -> None:
    times = Table(*wording.TIME_HEADINGS, box=None, header_style="bold", pad_edge=False)
    for column in times.columns[1:]:
        column.justify = "right"
    counts = Table(box=None, show_header=False, pad_edge=False)
    for row in wording.time_rows(figures):
        times.add_row(*row)
    for row in wording.count_rows(figures):
        counts.add_row(*row)
    console.print(times, "", counts, "")
    show_verdict(console, figures)


def show_verdict(console: Console, figures: Figures) -> None:
    for warning in wording.warnings(figures):
        console.print(warning, style="yellow")
    for failure in wording.failures(figures):
        console.print(f"Failed: {failure}", style="red")
    if figures["passed"]:
        console.print("Passed.", style="green")


def _status(seen: Observations, calls: int) -> str:
    failed = sum(turn.outcome in ("unanswered", "apology") for turn in seen.turns)
    status = f"{len(seen.calls)}/{calls} done, {seen.live} live, "
    status += f"{len(seen.turns)} turns, {failed} failed"
    if recent := [t.first_sound for t in seen.turns[-RECENT_TURNS:] if t.outcome != "abandoned"]:
        status += f", first sound {wording.milliseconds(spread(recent)['p50'])}"
    return status
