"""A call's events as a timeline for people, or as JSON lines for programs."""

import json
from abc import ABC, abstractmethod
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from gateway.call.events import AGENT_SPEECH
from gateway.client import wording
from gateway.client.phone import Event
from gateway.client.wording import printable
from holdless.plain import clipped

SPEECH = AGENT_SPEECH | {"caller"}
NOISE = {"caller_started", "caller_stopped", "timing", "usage"}
STYLES = {"caller": "bold cyan", "result": "bold green", "question": "bold green", "apology": "red"}
RESULT_CHARACTERS = 160


class View(ABC):
    """Adds `wait`, the seconds since the caller stopped, to a turn's first sound and outcome."""

    def __init__(self) -> None:
        self._asked: float | None = None
        self._heard_something = False
        self._asked_for: dict[str | None, float] = {}

    def take(self, event: Event) -> None:
        kind = event["type"]
        if kind == "caller":
            self._asked, self._heard_something = event.get("spoke_until", event["t"]), False
        elif kind == "job_started" and self._asked is not None:
            self._asked_for[event["job"]] = self._asked
        elif kind in AGENT_SPEECH and self._asked is not None and not event.get("sentence"):
            if kind in ("question", "result"):
                asked = self._asked_for.pop(event.get("job"), self._asked)
                event = event | {"wait": round(event["t"] - asked, 3)}
            elif not self._heard_something:
                event = {"wait": round(event["t"] - self._asked, 3)} | event
            self._heard_something = True
        if kind not in NOISE and (kind != "speech_ended" or event.get("cut")):
            self._show(event)

    @abstractmethod
    def _show(self, event: Event) -> None: ...

    def close(self) -> None:  # noqa: B027
        """Write what is still held back."""


class JsonLines(View):
    """The sentences of one utterance make one event. Only speech has `text`."""

    def __init__(self, output: TextIO) -> None:
        super().__init__()
        self._output = output
        self._held: list[Event] = []

    def _show(self, event: Event) -> None:
        kind = event["type"]
        line = {"t": event["t"], "type": kind}
        line |= {k: v for k, v in event.items() if k not in ("sentence", "sentences")}
        if kind not in SPEECH and "text" in line:
            line["about"] = line.pop("text")
        if kind in AGENT_SPEECH and not self._continues(event):
            self.close()
        if kind in AGENT_SPEECH and self._held:
            self._held[0]["text"] += f" {event['text']}"
        else:
            self._held.append(line)
        unfinished = event.get("sentence", 0) + 1 < (event.get("sentences") or 0)
        over = kind in SPEECH or kind in ("speech_ended", "answered", "call_ended")
        if (over and not unfinished) or self._held[0]["type"] not in AGENT_SPEECH:
            self.close()

    def _continues(self, event: Event) -> bool:
        same = self._held and all(self._held[0].get(k) == event.get(k) for k in ("type", "job"))
        return bool(same and event.get("sentence"))

    def close(self) -> None:
        for line in self._held:
            print(json.dumps(line), file=self._output, flush=True)
        self._held.clear()


class Timeline(View):
    def __init__(self, output: TextIO) -> None:
        super().__init__()
        self._console = Console(file=output, highlight=False)
        self._jobs: dict[str, float] = {}

    def _show(self, event: Event) -> None:
        kind = event["type"]
        if kind in SPEECH:
            who = "caller" if kind == "caller" else "" if event.get("sentence") else "agent"
            text = Text(printable(event["text"]), STYLES.get(kind, ""))
            if who == "agent" and (remarks := _remarks(event)):
                text.append(f"  ({remarks})", "not bold dim default")
            self._row(event["t"], who, text)
        elif note := self._note(event):
            self._row(event["t"], "", Text(printable(f"· {note}"), "dim"))

    def _note(self, event: Event) -> str | None:
        tool, text, reason = event.get("tool"), event.get("text"), event.get("reason")
        match event["type"]:
            case "job_started":
                self._jobs[event["job"]] = event["t"]
                return f"{tool} started"
            case "job_ended":
                seconds = event["t"] - self._jobs.pop(event["job"], event["t"])
                return f"{tool} {wording.job_ending(event)} after {seconds:.1f} s"
            case "tool_started":
                given = event.get("arguments") or {}
                return f"{tool}({', '.join(f'{k}={v!r}' for k, v in given.items())})"
            case "tool_ended":
                ending = f"{tool} {wording.tool_ending(event)}"
                return clipped(ending, RESULT_CHARACTERS) if not reason else ending
            case "match" if not event.get("sure"):
                return wording.match(event)
            case "model_exchange":
                reply = clipped(wording.model_reply(event), RESULT_CHARACTERS)
                return f"{event.get('agent')}'s model: {reply}"
            case "intervention" if event.get("instead") or event.get("guardrail"):
                return wording.intervention(event)
            case "intervention" if text and "dropped" in event["what"]:
                verb = "would not be" if event.get("observed") else "not"
                return f'{verb} spoken: "{text}" ({reason})'
            case "speech_ended":
                return "cut off"
            case "transfer":
                return f"transfer to {text}: {event.get('outcome', 'started')}"
            case "call_ended":
                return f"call ended: {reason}"
        return None

    def _row(self, time: float, who: str, text: Text) -> None:
        row = Table.grid(padding=(0, 2))
        row.add_column(justify="right", width=8, style="dim")
        row.add_column(width=6)
        row.add_column(overflow="fold")
        row.add_row(f"{time:.2f} s", who, text)
        if self._console.is_terminal:
            self._console.print(row)
        else:
            self._console.print(f"{time:6.2f} s  {who:6}  {text}", markup=False, soft_wrap=True)


def _remarks(event: Event) -> str:
    remarks = [] if event["type"] == "reply" else [event["type"]]
    if event["type"] in ("question", "result") and event.get("tool"):
        remarks = [f"{event['type']} from {event['tool']}"]
    if (wait := event.get("wait")) is not None:
        remarks.append(f"waited {wait * 1000:.0f} ms" if wait < 1 else f"waited {wait:.1f} s")
    return ", ".join(remarks)
