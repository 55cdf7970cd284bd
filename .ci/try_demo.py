"""Run the installed demo and use it, for `.ci/packaging`. Only the standard library is imported."""

import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

command = [Path(sys.executable).with_name("worklore"), "demo", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as demo:
    try:
        printed = ""
        while "is serving" not in printed:
            printed += (line := demo.stdout.readline())
            assert line, f"The demo stopped after printing: {printed}"
        (curl,) = (shlex.split(line) for line in printed.splitlines() if line.startswith("curl"))
        url, body = curl[2], curl[-1].encode()
        headers = dict(curl[n + 1].split(": ") for n, word in enumerate(curl) if word == "-H")
        answer = json.load(urlopen(Request(url, body, headers)))
        assert "two stages" in answer["data"]["recall"]["prompt"], answer
        assert b"Worklore" in urlopen(url.removesuffix("graphql")).read()
    finally:
        demo.send_signal(signal.SIGTERM)
assert demo.returncode == 0, f"The demo ended with status {demo.returncode}."
