"""A real JupyterHub on loopback. Its dummy log-in and its spawner are for tests only."""

import contextlib
import json
import os
import secrets
import socket
import subprocess
import sys
from pathlib import Path

from ..browser.lab import wait_until_up
from ..workbook.test_pull import hub_environment

# The class's repository. Git is told to find it in a folder, and may use no other transport.
ADDRESS = "https://localhost/teacher/lessons"
LAB_OPTIONS = [
    "--allow-root",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


def free_addresses(n):
    with contextlib.ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(n)]
        return [f"http://127.0.0.1:{probe.getsockname()[1]}" for probe in probes]


@contextlib.contextmanager
def serve_hub(home, repository):
    """Run a hub whose users live under `home`. Yield (url, everybody's password)."""
    url, hub_url, proxy_url = free_addresses(3)
    password = secrets.token_hex(16)
    environment = hub_environment() | {
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_CONFIG_COUNT": "3",
        "GIT_CONFIG_KEY_2": f"url.{repository.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_2": ADDRESS,
    }
    config = {
        "JupyterHub": {
            "bind_url": url,
            "hub_bind_url": hub_url,
            "authenticator_class": "dummy",
            "spawner_class": "simple",
        },
        "ConfigurableHTTPProxy": {"api_url": proxy_url},
        "DummyAuthenticator": {"password": password},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(home / "{username}")},
        "Spawner": {"args": LAB_OPTIONS, "environment": environment, "http_timeout": 180},
    }
    (home / "hub.json").write_text(json.dumps(config))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with open(home / "hub.log", "w") as log:
        command = [sys.executable, "-m", "jupyterhub", "--config=hub.json"]
        env = os.environ | {"PATH": path}
        hub = subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log)
    try:
        wait_until_up(hub, f"{url}/hub/api", home / "hub.log", tries=900)
        yield url, password
    finally:
        hub.terminate()  # it stops its proxy and its users' servers first
        hub.wait(120)
