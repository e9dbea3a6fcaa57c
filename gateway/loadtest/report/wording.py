"""The rows and remarks that the table and the HTML report share."""

from gateway.loadtest.figures import PERCENTILES, Figures

TIME_LABELS = {
    "first_sound": "Time to first sound",
    "answer": "Time to the answer",
    "barge_in_stop": "Barge-in stop time",
    "longest_silence": "Longest silence",
    "audio_gaps": "Audio gaps",
}
TIME_HEADINGS = ("Measure", "Count", *PERCENTILES)
BREACH_LABELS = {
    "no_acknowledgement": "no acknowledgement",
    "lost_result": "lost result",
    "doubled_result": "doubled result",
    "talk_over": "talk over the caller",
    "pending_heard": '"pending" heard',
}


def milliseconds(seconds: float | None) -> str:
    return "never" if seconds is None else f"{seconds * 1000:,.0f} ms"


def time_rows(figures: Figures) -> list[list[str]]:
    rows = [_time_row(label, figures[name]) for name, label in TIME_LABELS.items()]
    stages = figures["stages"].items()
    return rows + [
        _time_row(f"Stage: {stage.replace('_', ' ')}", spread) for stage, spread in stages
    ]


def count_rows(figures: Figures) -> list[list[str]]:
    calls, turns, broken = figures["calls"], figures["turns"], figures["broken_promises"]
    breaches = [f"{broken[name]} {label}" for name, label in BREACH_LABELS.items() if broken[name]]
    rows = [
        [
            "Calls",
            "{placed} placed, {admitted} admitted, {most_at_once} at once, {refused} refused, "
            "{dropped} dropped".format_map(calls),
        ],
        [
            "Turns",
            f"{turns['answered']} answered, {turns['unanswered']} unanswered, "
            f"{turns['apologies']} met with an apology, {turns['abandoned']} hung up on purpose",
        ],
        ["Broken promises", ", ".join(breaches) or "none"],
    ]
    if beside := figures.get("neighbour"):
        rows.append(["Neighbour", "{calls} × {does}, {burdens} times".format_map(beside)])
    if baseline := figures.get("baseline"):
        for name, times in figures["slowdown"].items():
            usual = f"{milliseconds(baseline['p95'][name])} at {baseline['calls']} calls"
            ratio = f"{times or '∞'} × the baseline's {usual}" if figures[name]["count"] else "-"
            rows.append([f"{TIME_LABELS[name]}, p95", ratio])
    if cost := figures["gateway"]:
        cpu = f"{cost['cpu_ms_per_call_second'] or 0} ms a call-second ({cost['cpu_cores']} cores)"
        memory = f"{cost['mb_per_call']} MB a call ({cost['mb_before']} to {cost['mb_peak']} MB)"
        rows += [["Gateway CPU", cpu], ["Gateway memory", memory]]
    if stand_ins := figures["stand_ins"]:
        delays = [f"{name} {milliseconds(delay)}" for name, delay in stand_ins["delays"].items()]
        rows.append(["Stand-ins", f"{', '.join(delays)}; {stand_ins['faults_dealt']} faults dealt"])
    if search := figures.get("search"):
        tried = [
            f"{run['calls']} {'held' if run['passed'] else 'failed'}" for run in search["runs"]
        ]
        rows.append(["Most calls held", f"{search['most_calls']} ({', '.join(tried)})"])
    return rows


def warnings(figures: Figures) -> list[str]:
    said = [f"{count} × {reason}" for reason, count in figures["calls"]["reasons"].items()]
    if untimed := figures["turns"]["untimed"]:
        said.append(
            f"In {untimed} of {figures['turns']['taken']} turns the audio alone did not show when "
            "the answer began. They are left out of its time and of the longest silence. "
            "With --over realtime, each sentence is named."
        )
    if (effort := figures["generator"])["lagged"]:
        said.append(
            f"The generator itself lagged (p99 {milliseconds(effort['lateness_p99'])} late, "
            f"{effort['cpu_share']:.0%} of a core), so the times may be too long. "
            "Give it more processes, or a machine of its own."
        )
    return said


def failures(figures: Figures) -> list[str]:
    return [
        f"{each['name']} is {'missing' if each['value'] is None else each['value']}, "
        f"and its limit is {each['limit']:g}."
        for each in figures["thresholds"]
        if not each["met"]
    ]


def _time_row(label: str, spread: Figures) -> list[str]:
    times = [milliseconds(spread[name]) if spread["count"] else "-" for name in PERCENTILES]
    return [label, f"{spread['count']:,}", *times]
