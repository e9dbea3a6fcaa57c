"""The comparison as a Markdown table and a plot. A result is a list of runs, the base first."""

from benchmarks.load.rigs import bracket
from gateway.loadtest.report.plot import BLUE, GREEN, ORANGE, Series, plot

LABELS = {"holdless": "Holdless", "livekit": "livekit-agents", "pipecat": "Pipecat"}
COLOURS = {"holdless": GREEN, "livekit": BLUE, "pipecat": ORANGE}


def first_sound(percentile):
    return lambda runs: _ms(runs[0]["first_sound"][percentile])


def answer_beyond_job(runs):
    answer = runs[0]["answer"]["p50"]
    return answer and _ms(answer - runs[0]["stand_ins"]["delays"]["job"])


def cpu(runs):
    return runs[0]["gateway"]["cpu_ms_per_call_second"]


def calls_held(runs):
    return bracket(runs)[0] if len(runs) > 1 else None


def cpu_at_capacity(runs):
    held = [run for run in runs if run["calls"]["placed"] == calls_held(runs)]
    return cpu(held) if held else None


def memory(runs):
    """From the base run to the largest that held. Memory stays at its high-water mark, so a run
    that came after a larger one says nothing."""
    base, rising = runs[0], [runs[0]]
    for run in runs[1:]:
        if not run["passed"]:
            break
        rising.append(run)
    further = rising[-1]["calls"]["placed"] - base["calls"]["placed"]
    if not further:
        return base["gateway"]["mb_per_call"]
    return round((rising[-1]["gateway"]["mb_peak"] - base["gateway"]["mb_peak"]) / further, 2)


USUAL = ("holdless", "livekit", "pipecat")
PLAIN = ("holdless-plain", "livekit", "pipecat")
STREAMING = tuple(f"{name}-streaming" for name in USUAL)
VERBATIM = ("holdless", "livekit-verbatim", "pipecat-verbatim")

# The measure, its figure, the desks, and the target: a ratio to the better peer, or a value.
ROWS = (
    ("First sound, p50 (ms)", first_sound("p50"), USUAL, "at most", 0.35, "×"),
    ("First sound, p95 (ms)", first_sound("p95"), USUAL, "at most", 0.35, "×"),
    ("First sound, streaming, p50 (ms)", first_sound("p50"), STREAMING, "at most", 210, " ms"),
    ("First sound without `examples`, p50 (ms)", first_sound("p50"), PLAIN, "at most", 0.75, "×"),
    ("Answer beyond the job, p50 (ms)", answer_beyond_job, USUAL, "at most", 0.42, "×"),
    ("The same, peers speaking it as written", answer_beyond_job, VERBATIM, "at most", None, ""),
    ("The same, streaming", answer_beyond_job, STREAMING, "at most", None, ""),
    ("The same, without `examples`", answer_beyond_job, PLAIN, "at most", None, ""),
    ("CPU per call-second (ms)", cpu, USUAL, "at most", 0.15, "×"),
    ("CPU per call-second at capacity (ms)", cpu_at_capacity, USUAL, "at most", None, ""),
    ("Calls held in one process", calls_held, USUAL, "at least", 12, "×"),
    ("Memory per further call (MB)", memory, USUAL, "at most", 1, " MB"),
)


def table(results):
    lines = [["Measure", *LABELS.values(), "To the better peer", "Target", "Met"], ["---"] * 7]
    for label, figure, desks, bound, target, unit in ROWS:
        values = [figure(results[name]) if name in results else None for name in desks]
        peers = [value for value in values[1:] if value]
        ratio = None
        if values[0] is not None and peers:
            ratio = values[0] / (min if bound == "at most" else max)(peers)
        judged, met = ratio if unit == "×" else values[0], "-"
        if target and judged is not None:
            met = "yes" if (judged <= target if bound == "at most" else judged >= target) else "NO"
        cells = ["-" if value is None else f"{value:,g}" for value in values]
        aim = f"{bound} {target}{unit}" if target else "-"
        lines.append([label, *cells, "-" if ratio is None else f"{ratio:.2f}×", aim, met])
    return "\n".join([*(f"| {' | '.join(line)} |" for line in lines), "", *_remarks(results)])


def picture(results):
    series = []
    for name in LABELS.keys() & results.keys():
        runs = [run for run in results[name] if run["first_sound"]["p95"]]
        points = sorted(
            (r["calls"]["placed"], min(2000, _ms(r["first_sound"]["p95"]))) for r in runs
        )
        series.append(Series(LABELS[name], points, COLOURS[name], "both"))
    series.sort(key=lambda each: each.label.lower())
    return plot("Time to first sound, p95", "Calls in one process", "ms (capped at 2,000)", series)


def _remarks(results):
    for name, runs in results.items():
        if failed := bracket(runs)[1]:
            yield f"- {name}: the fewest calls that did not hold were {failed}."
        elif len(runs) > 1:
            yield f"- {name}: every run held, so it may hold more."
        if lagged := [run["calls"]["placed"] for run in runs if run["generator"]["lagged"]]:
            yield f"- {name}: the generator lagged in the runs of {lagged} calls."
        if broken := sum(run["broken_promises"]["total"] for run in runs if run["passed"]):
            yield f"- {name}: {broken} promises were broken in the runs that held."


def _ms(seconds):
    return seconds and round(1000 * seconds)
