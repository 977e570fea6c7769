"""Runs in an arena's VM, whose Python is the one thing that both benchmarks promise.

The in-VM server can run a command and move files, and nothing else is reachable from outside. So the agent's
standard streams are carried as numbered files in a mailbox folder. `mailbox.ts` is the other end.
"""

import contextlib
import gzip
import hashlib
import json
import os
import platform
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

WINDOWS = os.name == "nt"
CACHE = Path.home() / ("AppData/Local" if WINDOWS else ".cache") / "reprise"
HEADER = struct.Struct(">II?")
BEAT_SECONDS = 1
SILENCE_SECONDS = 30
GRACE_SECONDS = 5
NO_WINDOW = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}


def version_of(node):
    try:
        return subprocess.check_output([node, "-p", "process.versions.node"], text=True, **NO_WINDOW).strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def describe():
    for name in ("agents", "mail"):
        (CACHE / name).mkdir(parents=True, exist_ok=True, mode=0o700)
    node = shutil.which("node")
    cpu = platform.machine().lower()
    return {
        "os": sys.platform,
        "cpu": {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(cpu, cpu),
        "home": str(Path.home()),
        "shelf": str(CACHE / "agents"),
        "installed": os.listdir(CACHE / "agents"),
        "node": node and {"path": node, "version": version_of(node) or "0.0"},
    }


def unpack(upload, sha256, folder):
    """The archive is gzip of a line that lists paths and sizes, and then the files."""
    draft = Path(tempfile.mkdtemp(dir=CACHE))
    try:
        if hashlib.sha256(Path(upload).read_bytes()).hexdigest() != sha256:
            sys.exit("The upload does not match its hash.")
        with gzip.open(upload) as archive:
            for name, size in json.loads(archive.readline()):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(archive.read(size))
                (draft / name).chmod(0o700)
        if not os.path.exists(folder):
            draft.rename(folder)
    finally:
        os.remove(upload)
        shutil.rmtree(draft, ignore_errors=True)


def start(command, variables):
    """Leaves a relay running, since the server waits for its commands."""
    mailbox = tempfile.mkdtemp(dir=CACHE / "mail")
    Path(mailbox, "open").touch()
    subprocess.Popen(
        [sys.executable, "-c", "import sys;exec(sys.argv[1])", sys.argv[1], "relay", json.dumps([mailbox, command])],
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        **NO_WINDOW,
    )
    return mailbox


class Mailbox:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.lock = threading.Lock()
        self.sent = self.taken = self.received = 0
        self.sent_at = self.heard_at = self.busy_at = time.monotonic()

    def send(self, kind, data=b""):
        with self.lock:
            (self.folder / "draft").write_bytes(kind + data)
            (self.folder / "draft").rename(self.folder / f"out-{self.sent}")
            self.sent += 1
            self.sent_at = time.monotonic()
            if data:
                self.busy_at = self.sent_at

    def receive(self):
        """The next letter and whether it is the last, once the server has written all of it."""
        try:
            letter = (self.folder / f"in-{self.received}").read_bytes()
            length, taken, last = HEADER.unpack_from(letter)
        except (OSError, struct.error):
            return None
        if len(letter) < HEADER.size + length:
            return None
        self.discard(f"in-{self.received}", *(f"out-{number}" for number in range(self.taken, taken)))
        self.received, self.taken, self.heard_at = self.received + 1, taken, time.monotonic()
        if length:
            self.busy_at = self.heard_at
        return letter[HEADER.size :], last

    def discard(self, *names):
        for name in names:
            # Windows refuses while the server has it open. It then goes with the folder.
            with contextlib.suppress(OSError):
                (self.folder / name).unlink()

    def letters(self):
        """Ends with the last letter, or when the caller has fallen silent."""
        while time.monotonic() - self.heard_at < SILENCE_SECONDS:
            data, last = self.receive() or (None, False)
            if last:
                return
            if time.monotonic() - self.sent_at > BEAT_SECONDS:
                self.send(b"d")
            if data is None:
                time.sleep(min(max((time.monotonic() - self.busy_at) / 50, 0.001), 0.02))
            else:
                yield data


def relay(folder, command):
    mailbox, complaints = Mailbox(folder), tempfile.TemporaryFile()
    agent = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=complaints, **NO_WINDOW)

    def pass_on_output():
        while data := agent.stdout.read1(2**22):
            mailbox.send(b"d", data)
        complaints.seek(0)
        mailbox.send(b"e", complaints.read()[-2000:])

    threading.Thread(target=pass_on_output, daemon=True).start()
    try:
        for data in mailbox.letters():
            # An agent that has gone is reported by its output's end.
            with contextlib.suppress(OSError):
                agent.stdin.write(data)
                agent.stdin.flush()
    finally:
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            agent.stdin.close()
            agent.wait(GRACE_SECONDS)
        agent.kill()
        with mailbox.lock:
            shutil.rmtree(folder, ignore_errors=True)


def end_marked(mark):
    """On Linux, ends the programs that inherited `NAME=value`, and says whether they have gone."""
    for _ in range(200):
        found = False
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark.encode() in (process / "environ").read_bytes().split(b"\0"):
                    found = True
                    os.kill(int(process.name), signal.SIGKILL)
        if not found:
            return True
        time.sleep(0.05)
    return False


def make_parent(path):
    Path(os.path.expandvars(os.path.expanduser(path))).parent.mkdir(parents=True, exist_ok=True)


OPERATIONS = {operation.__name__: operation for operation in (describe, unpack, start, relay, end_marked, make_parent)}
print(json.dumps(OPERATIONS[sys.argv[2]](*json.loads(sys.argv[3]))))
