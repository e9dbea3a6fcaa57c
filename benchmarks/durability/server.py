"""A Temporal development server on loopback."""

import contextlib
import socket
import subprocess
import time


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextlib.contextmanager
def dev_server(program="temporal", port=None):
    """Gives the server's HOST:PORT once it answers."""
    port = port or free_port()
    address = f"127.0.0.1:{port}"
    start = [program, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)]
    ask = [program, "operator", "namespace", "describe", "-n", "default", "--address", address]
    with subprocess.Popen(start, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while subprocess.run(ask, capture_output=True).returncode != 0:
                if server.poll() is not None:
                    raise RuntimeError("The Temporal server exited.")
                time.sleep(0.2)
            yield address
        finally:
            server.kill()
