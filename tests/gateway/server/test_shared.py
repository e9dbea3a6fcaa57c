from prometheus_client import values

from gateway.admission.occupancy import Occupancy, Worker
from gateway.server.metrics import SHARED_FOLDER, CallMetrics, Metrics
from gateway.server.shared import reserve_metrics


def test_every_file_of_metrics_has_its_space_before_it_is_mapped(tmp_path, monkeypatch):
    monkeypatch.setenv(SHARED_FOLDER, str(tmp_path))
    monkeypatch.setattr(values, "ValueClass", values.MultiProcessValue())
    reserve_metrics(tmp_path)
    reserved = set(tmp_path.iterdir())
    occupancy = Occupancy(["desk"], Worker())
    metrics = Metrics(occupancy, ["desk"])
    CallMetrics(metrics, "desk", "sip").close("caller hung up", 1)
    metrics.backlog("desk", "webhook", 1, 2)
    occupancy.close()
    assert set(tmp_path.iterdir()) == reserved
