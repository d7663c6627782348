#!/usr/bin/env python3
"""Drives a real rust-analyzer over LSP, as its test explorer does, on the shop example."""

import contextlib
import json
import os
import pathlib
import signal
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent
INDEX = ROOT / "tests/shop/scenarios.rs"


class Server:
    def __init__(self):
        pipe = subprocess.PIPE
        variables = {**os.environ, "CARGO": str(ROOT / ".ci/stable-cargo")}
        self.process = subprocess.Popen(
            ["rust-analyzer"], cwd=ROOT, env=variables, stdin=pipe, stdout=pipe
        )
        self.last_id = 0

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def messages(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            yield json.loads(self.process.stdout.read(int(header.split(b":")[1])))
        sys.exit("rust-analyzer ended")

    def request(self, method, params):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        answers = (it for it in self.messages() if "method" not in it)
        return next(it for it in answers if it["id"] == self.last_id)["result"]

    def start(self):
        self.request("initialize", {
            "rootUri": ROOT.as_uri(),
            "capabilities": {"experimental": {"testExplorer": True, "serverStatusNotification": True}},
            "initializationOptions": {
                "checkOnSave": False,
                "cachePriming": {"enable": False},
                "cargo": {"buildScripts": {"enable": False}},
                "procMacro": {"enable": False},
                # The example's deliberate fault is ignored by default.
                "runnables": {"extraTestBinaryArgs": ["--nocapture", "--include-ignored"]},
            },
        })
        self.send(method="initialized", params={})
        statuses = (it for it in self.messages() if it.get("method") == "experimental/serverStatus")
        next(it for it in statuses if it["params"]["quiescent"])

    def discover(self):
        """The ids of the tests in the index, by their last name."""
        packages = self.request("experimental/discoverTest", {})["tests"]
        shop = next(it["id"] for it in packages if it["label"] == "shop")
        tests = self.request("experimental/discoverTest", {"testId": shop})["tests"]
        tests = (it for it in tests if not it["canResolveChildren"])
        stubs = (it for it in tests if it["textDocument"]["uri"] == INDEX.as_uri())
        return {it["label"]: it["id"] for it in stubs}

    def run(self, test):
        """The last state of each test that ran."""
        self.request("experimental/runTest", {"include": [test]})
        states = {}
        for message in self.messages():
            if message.get("method") == "experimental/changeTestState":
                states[message["params"]["testId"]] = message["params"]["state"]
            elif message.get("method") == "experimental/endRunTest":
                return states


@contextlib.contextmanager
def started_server():
    server = Server()
    try:
        server.start()
        yield server
    finally:
        server.process.kill()
        server.process.wait()


def run_alone(test):
    # rust-analyzer may announce the end of a run twice, and the notice names no run, so on a
    # shared server it would pass for the end of the next.
    with started_server() as server:
        return server.run(test)


def main():
    signal.alarm(1200)
    with started_server() as server:
        stubs = server.discover()
    for kind, name in [
        ("a row", "a_refund_never_leaves_the_till_short_cash_0_refund_1"),
        ("a flag variant", "half_a_cent_depends_on_the_rounding_cents_22_rounding_bankers"),
        ("a property", "a_refund_never_leaves_the_till_short_property"),
    ]:
        states = run_alone(stubs[name])
        assert states == {stubs[name]: {"tag": "passed"}}, states
        print(f"{kind} is listed and runs alone: {stubs[name]}")
    faulty = stubs["a_split_bill_adds_up_property"]
    state = run_alone(faulty)[faulty]
    assert state["tag"] == "failed" and "Minimal counterexample" in state["message"], state
    print(f"a failure carries its report:\n{state['message']}")


main()
