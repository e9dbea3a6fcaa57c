import itertools
from types import SimpleNamespace

import pytest

from gateway.admission.capacity import Capacity, Latch, Sample, Spacing
from holdless.cores import usable_cores
from holdless.queues import ModelQueue

STEP = 0.3


class Machine:
    """It is fully busy at `holds` calls. A call costs half as much until it speaks, after 3 s."""

    def __init__(self, holds, expected=160):
        self.holds, self.now, self.calls, self.states = holds, 0.0, [], []
        self.capacity, self.latch = Capacity(0.75, expected, least=20, settling=4), Latch()
        self.refused = self.most = 0

    def run(self, seconds, arriving=0, length=1000, use=None, lag=0.0):
        for _ in range(round(seconds / STEP)):
            self.now += STEP
            self.calls = [(began, ends) for began, ends in self.calls if ends > self.now]
            for _ in range(arriving):
                if self._admits(1):
                    self.calls.append((self.now, self.now + length))
                else:
                    self.refused += 1
            self.most = max(self.most, len(self.calls))
            work = sum(1 if self.now - began > 3 else 0.5 for began, _ in self.calls)
            busy = min(1, (work / self.holds) ** 0.7) if use is None else use
            self.capacity.observe(Sample(len(self.calls), busy, lag), self.now)
            self.states.append(self._admits(0))

    def _admits(self, weight):
        return self.latch.admits(weight, len(self.calls), self.capacity.limit, self.now)


@pytest.mark.parametrize("holds", [50, 160, 500])
def test_offered_far_more_than_it_holds_a_machine_settles_below_that(holds):
    machine = Machine(holds)
    machine.run(120, arriving=holds // 40 + 1, length=30)
    machine.most = 0
    machine.run(60, arriving=holds // 40 + 1, length=30)
    assert machine.refused and 0.6 * holds <= machine.most <= holds


def test_a_burst_is_judged_by_what_calls_cost_before_and_not_by_the_quiet_of_its_first_seconds():
    machine = Machine(60)
    machine.run(30, arriving=1, length=20)
    machine.run(30)
    machine.most = 0
    machine.run(3, arriving=50)
    assert 36 <= machine.most <= 60


def test_the_first_turns_of_arriving_calls_are_not_taken_for_their_lasting_cost():
    machine = Machine(200)
    machine.run(9, arriving=5, use=0.65)
    assert len(machine.calls) == 150 and not machine.refused


def test_the_overhead_of_a_few_calls_does_not_lower_the_limit():
    machine = Machine(200)
    machine.run(0.9, arriving=1)
    machine.run(60, use=0.1)
    assert machine.capacity.limit == pytest.approx(160)


@pytest.mark.parametrize(
    "trouble",
    [{"seconds": 60, "use": 0.2, "lag": 0.5}, {"seconds": 0.9, "use": 1.0, "lag": 2.0}],
    ids=["other programs", "a stall"],
)
def test_a_light_load_is_not_refused_because_of(trouble):
    machine = Machine(200)
    machine.run(9, arriving=1)
    machine.run(**trouble)
    machine.run(9, arriving=1)
    assert all(machine.states) and not machine.refused


def test_a_few_calls_are_taken_whatever_is_measured_and_leave_no_mark():
    machine = Machine(200)
    machine.run(5.7, arriving=1, use=1.0, lag=1.0)
    assert not machine.refused and machine.capacity.limit == 160


def test_lasting_lag_stops_new_calls_with_cpu_to_spare_and_they_resume_once():
    machine = Machine(200)
    machine.run(6, arriving=3, length=60)
    machine.run(6, use=0.5, lag=0.05)
    machine.run(5, arriving=1, use=0.5)
    assert len(machine.calls) == 60
    machine.run(200)
    assert [state for state, _ in itertools.groupby(machine.states)] == [True, False, True]
    assert machine.capacity.limit > 100


def test_a_burst_rings_in_turn_and_calls_at_an_ordinary_pace_do_not():
    spacing = Spacing()
    assert all(spacing.wait(1, 150, now=call / 14) == 0 for call in range(300))
    assert spacing.share(now=22) == 1
    waits = [spacing.wait(1, 150, now=100) for _ in range(200)]
    assert max(waits[:11]) == 0 and waits[26] == pytest.approx(1)
    assert waits[116] == pytest.approx(7) and waits[199] is None
    assert spacing.share(now=110) < spacing.share(now=130) == 1


def test_one_call_ending_does_not_reopen_a_full_gateway():
    latch = Latch()
    assert latch.admits(1, 99, 100, now=0)
    assert not latch.admits(1, 100, 100, now=0)
    assert not latch.admits(1, 50, 100, now=1)
    assert not latch.admits(1, 95, 100, now=10)
    assert latch.admits(1, 90, 100, now=11)


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "25000 100000"}, 0.25),
        ("0::/", {"cpu.max": "max 100000"}, 4),
        ("0::/", {"cpu.max": "800000 100000"}, 4),
        (
            "3:cpuset:/\n2:cpu,cpuacct:/docker/1",
            {"cpu,cpuacct/cpu.cfs_quota_us": "150000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            1.5,
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 4),
    ],
)
def test_cores_follow_affinity_and_quotas(tmp_path, monkeypatch, groups, files, cores):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: {0, 1, 2, 3}, raising=False)
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (named | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert usable_cores(tmp_path) == cores


def test_a_model_is_busy_by_the_share_of_its_slots_that_have_work(monkeypatch):
    clock = [100.0]
    monkeypatch.setattr("holdless.queues.time", SimpleNamespace(monotonic=lambda: clock[0]))
    queue = ModelQueue()
    with queue.request(slots=2):
        clock[0] += 2
        with queue.request(slots=2), queue.request(slots=2):
            clock[0] += 3
    clock[0] += 10
    assert queue.busy_seconds() == 1 + 3
