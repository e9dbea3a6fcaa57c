import io
import json

from gateway.client.views import JsonLines, Timeline


def shown(kind, *events):
    view = kind(output := io.StringIO())
    for time, event in enumerate(events):
        view.take({"t": float(time)} | event)
    view.close()
    return output.getvalue().splitlines()


def sentence(text, number, count=2):
    return {"type": "result", "text": text, "job": "j", "sentence": number, "sentences": count}


def test_a_result_that_is_cut_off_and_offered_again_is_two_events_in_time_order():
    cut = {"type": "speech_ended", "text": "", "cut": True}
    events = (sentence("One.", 0, 3), {"type": "job_ended"}, sentence("Two.", 1, 3), cut)
    lines = shown(JsonLines, *events, sentence("Two.", 0), sentence("Three.", 1))
    assert [(line["type"], line.get("text")) for line in map(json.loads, lines)] == [
        ("result", "One. Two."),
        ("job_ended", None),
        ("speech_ended", None),
        ("result", "Two. Three."),
    ]


def test_a_result_s_wait_counts_from_its_own_request():
    request, small_talk = ({"type": "caller", "text": text} for text in ("Balance?", "Hello?"))
    lines = shown(
        JsonLines, request, {"type": "job_started", "job": "j"}, small_talk, sentence("Ten.", 0)
    )
    assert json.loads(lines[-1])["wait"] == 3


def test_a_sentence_that_was_never_spoken_is_not_given_as_text():
    (line,) = shown(JsonLines, {"type": "intervention", "what": "dropped", "text": "Pending."})
    assert "text" not in json.loads(line)


def test_the_timeline_shows_text_as_text_and_how_long_the_caller_waited():
    lines = shown(
        Timeline,
        {"type": "caller", "text": "[bold]\x1b[2J", "spoke_until": -0.25},
        {"type": "acknowledgement", "text": "One second."},
    )
    assert lines == [
        "  0.00 s  caller  [bold] [2J",
        "  1.00 s  agent   One second.  (acknowledgement, waited 1.2 s)",
    ]
