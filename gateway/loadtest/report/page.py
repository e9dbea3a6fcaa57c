"""The HTML report: one file that loads nothing."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

from gateway.loadtest.figures import Figures
from gateway.loadtest.report import wording
from gateway.loadtest.report.plot import BLUE, GREEN, ORANGE, RED, Series, plot

STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 1100px; margin: 2rem auto; padding: 0 1rem; }
h1 { margin: 0; font-size: 1.6rem; } h1 + p { margin-top: 0; color: #808892; }
.passed { color: #2ca06b; } .failed { color: #d9434e; }
.note { padding: .5rem .8rem; border-left: 4px solid #e08a1e; background: #e08a1e1a; }
.note.failed { color: inherit; border-color: #d9434e; background: #d9434e1a; }
.grid { display: grid; gap: 1.5rem 2rem; margin: 1.5rem 0; align-items: start;
  grid-template-columns: repeat(auto-fill, minmax(min(100%, 460px), 1fr)); }
.tables { display: flex; flex-wrap: wrap; gap: 1.5rem 2rem; margin: 1.5rem 0; }
.tables > div { flex: 1 1 auto; overflow-x: auto; } .tables > div + div { flex-basis: 300px; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; }
th, td { padding: .3rem .5rem; border-bottom: 1px solid #80889240; text-align: left; }
.times :is(th, td) { white-space: nowrap; font-variant-numeric: tabular-nums; }
.times :is(th, td) + * { text-align: right; } td:first-child { font-weight: 500; }
"""
ELAPSED = "Seconds into the run"


def page(figures: Figures) -> str:
    verdict = "passed" if figures["passed"] else "failed"
    about = f"{figures['calls']['placed']} calls over {figures['protocol']}"
    notes = [f'<p class="note failed">{escape(each)}</p>' for each in wording.failures(figures)]
    notes += [f'<p class="note">{escape(each)}</p>' for each in wording.warnings(figures)]
    times = _table("times", wording.TIME_HEADINGS, wording.time_rows(figures))
    counts = _table("counts", (), wording.count_rows(figures))
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Load test: {escape(about)}</title><style>{STYLE}</style>
<h1>Load test <span class="{verdict}">{verdict}</span></h1>
<p>{escape(about)} in {figures["seconds"]} s. Times run from the caller's last speech sample
to audio at the caller.</p>
{"".join(notes)}
<div class="tables">{times}{counts}</div>
<div class="grid">{"".join(_plots(figures))}</div>
</html>
"""


def _table(kind: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = ["".join(f"<th>{escape(cell)}</th>" for cell in headings)]
    lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows]
    body = "".join(f"<tr>{line}</tr>" for line in lines if line)
    return f'<div><table class="{kind}">{body}</table></div>'


def _plots(figures: Figures) -> list[str]:
    series = figures["series"]
    turns = [turn for turn in series["turns"] if turn["outcome"] != "abandoned"]
    timed = [turn for turn in turns if not turn["untimed"]]
    live = series["live_calls"]
    steps = [p for (_, was), (t, now) in pairwise([(0, 0), *live]) for p in ((t, was), (t, now))]
    plots = [
        _waits(turns, "first_sound", BLUE),
        _waits(timed, "answer", GREEN),
        plot(
            "Turns that waited at most this long",
            "ms",
            "% of all turns",
            [_shares(turns, "first_sound", BLUE), _shares(timed, "answer", GREEN)],
        ),
        plot("Calls", ELAPSED, "Calls", [Series("Live calls", steps)]),
    ]
    if samples := series["gateway"]:
        cpu = [
            (b["t"], 100 * (b["cpu_seconds"] - a["cpu_seconds"]) / (b["t"] - a["t"]))
            for a, b in pairwise(samples[:: max(2, len(samples) // 200)])
            if b["t"] > a["t"]
        ]
        memory = [(sample["t"], sample["mb"]) for sample in samples]
        plots.append(plot("Gateway CPU", ELAPSED, "% of one core", [Series("CPU", cpu, ORANGE)]))
        plots.append(plot("Gateway memory", ELAPSED, "MB", [Series("Resident", memory, ORANGE)]))
    if search := figures.get("search"):
        runs = sorted(search["runs"], key=lambda run: run["calls"])
        held = [(r["calls"], 1000 * r["first_sound_p95"]) for r in runs if r["first_sound_p95"]]
        failed = [(run["calls"], 0) for run in runs if not run["passed"]]
        tried = [Series("First sound p95", held, BLUE, "both")]
        plots.append(
            plot("Search", "Calls", "ms", [*tried, Series("Failed", failed, RED, "crosses")])
        )
    return plots


def _waits(turns: list[Figures], name: str, colour: str) -> str:
    came = [(turn["t"], 1000 * turn[name]) for turn in turns if turn[name] is not None]
    never = [(turn["t"], 0) for turn in turns if turn[name] is None]
    series = [Series("A turn", came, colour, "dots"), Series("Never came", never, RED, "crosses")]
    return plot(wording.TIME_LABELS[name], ELAPSED, "ms", series)


def _shares(turns: list[Figures], name: str, colour: str) -> Series:
    times = sorted(1000 * turn[name] for turn in turns if turn[name] is not None)
    points = [(t, 100 * (rank + up) / len(turns)) for rank, t in enumerate(times) for up in (0, 1)]
    return Series(wording.TIME_LABELS[name], points, colour)
