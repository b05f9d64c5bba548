"""The local node: an OpenSearch that commands install and start when no cluster is named."""

import contextlib
import os
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from cluster_label.errors import InputError, UnavailableError
from cluster_label.local import launch, lock
from cluster_label.local.install import install, is_installed

VERSION = "3.5.0"
PACKAGES = [f"opensearch=={VERSION}", "openjdk=25"]
PLATFORMS = ("linux", "darwin")
START_SECONDS = 300
STOP_SECONDS = 60
REPORT_SECONDS = 10
# Below the ports that systems give to outgoing connections, and not the 9200 that a web page would try.
PORTS = range(20000, 32000)

Progress = Callable[[str], None]


def default_home() -> Path:
    if named := os.environ.get("CLUSTER_LABEL_HOME"):
        return Path(named).expanduser()
    if os.geteuid() == 0:  # the node runs as another account, which cannot enter root's home
        return Path(
            "/Library/Application Support" if sys.platform == "darwin" else "/var/lib", "cluster-label"
        )
    import platformdirs

    return platformdirs.user_data_path("cluster-label")


class LocalNode:
    """The node whose software, data and state are in `home`."""

    def __init__(self, home: Path | None = None) -> None:
        if sys.platform not in PLATFORMS:
            raise InputError(
                "The local node runs on Linux and macOS only. Start Elasticsearch or OpenSearch (the "
                "project's docker-compose.yml does), and name it with the option `url` or CLUSTER_LABEL_URL."
            )
        self.home = (home or default_home()).resolve()
        self.software = self.home / "software" / f"opensearch-{VERSION}"
        self.log = self.home / "node.log"
        self._pid_file = self.home / "node.pid"
        self._port_file = self.home / "node.port"  # kept, so that the address survives a restart
        self._ready_file = self.home / "node.url"
        self._key_file = self.home / "node.key"

    @property
    def is_installed(self) -> bool:
        return is_installed(self.software)

    @property
    def has_data(self) -> bool:
        return (self.home / "data").exists()

    @property
    def has_crashed(self) -> bool:
        """Whether it ended without being stopped."""
        return self._pid_file.exists() and self._recorded_process() is None

    @property
    def is_starting(self) -> bool:
        return self._recorded_process() is not None and not self._ready_file.exists()

    @property
    def runs_unlocked(self) -> bool:
        """Whether it was started without the lock, or with another key than the present one."""
        process = self._recorded_process()
        return process is not None and not self._is_locked(process)

    def key(self) -> str:
        """What its callers must send. It stays the same until its file is deleted."""
        with self._explaining_errors():
            if not self.home.exists():
                _make_folder(self.home)
            return lock.read_key(self._key_file)

    def port(self) -> int | None:
        """Where it listens, or last did."""
        port = _read(self._port_file)
        return int(port) if port.isdecimal() and int(port) < 65000 else None

    def url(self) -> str | None:
        """The node's address if it is running and has finished starting."""
        return (_read(self._ready_file) or None) if self._recorded_process() else None

    def process(self) -> psutil.Process | None:
        """The node's process, even if its pid file is lost or wrong."""
        return self._recorded_process() or next(filter(self.is_node, psutil.process_iter()), None)

    def start(self, progress: Progress | None = None) -> str:
        """Install, start and lock the node as needed, and return its address."""
        if (url := self.url()) and not self.runs_unlocked:
            return url
        say = progress or (lambda message: None)
        with self._exclusively(say):
            if (url := self.url()) and not self.runs_unlocked:
                return url
            self._ready_file.unlink(missing_ok=True)
            if (process := self.process()) and not self._is_locked(process):
                say("Restarting the local node, to lock it. `cluster-label engine key` prints its key.")
                _end(process)
            process = self.process() or self._spawn(say)
            self._pid_file.write_text(str(process.pid))
            url = self._wait_until_ready(process, say)
            self._ready_file.write_text(url)
        say(f"The local node is running at {url}. `cluster-label engine stop` stops it.")
        return url

    def stop(self, progress: Progress | None = None) -> bool:
        """Stop the node, keeping its data. Return whether it was running."""
        if not self.home.exists():
            return False
        with self._exclusively(progress or (lambda message: None)):
            self._ready_file.unlink(missing_ok=True)
            process = self.process()
            if process is not None:
                _end(process)
            self._pid_file.unlink(missing_ok=True)
        return process is not None

    @contextlib.contextmanager
    def _exclusively(self, say: Progress) -> Iterator[None]:
        from filelock import FileLock, Timeout

        with self._explaining_errors():
            _make_folder(self.home)
            turn = FileLock(self.home / "node.lock")
            try:
                turn.acquire(blocking=False)
            except Timeout:
                say("Waiting for another command, which is starting or stopping the local node.")
                turn.acquire()
            try:
                yield
            finally:
                turn.release()

    @contextlib.contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UnavailableError(
                f"The local node cannot use {error.filename or self.home}: {error.strerror}. "
                "Put that right, or set CLUSTER_LABEL_HOME to another folder."
            ) from None

    def _spawn(self, say: Progress) -> psutil.Process:
        launch.prepare(self.home)
        if not self.is_installed:
            say(
                f"Installing the local node (OpenSearch {VERSION} and Java, from conda-forge) in {self.home}."
            )
            _make_folder(self.software.parent)
            install(self.software, PACKAGES, say)
        say("Starting the local node. This takes 10 to 45 seconds.")
        (self.home / "logs" / "http.ports").unlink(missing_ok=True)
        lock.build(self.home / "locked", self.software, VERSION)
        first_port = self.port() or random.choice(PORTS)
        return psutil.Process(
            launch.spawn(self.home, self.software, first_port, self.log, self._lock_options())
        )

    def _lock_options(self) -> list[str]:
        return lock.java_options(self.home / "locked", self.key())

    def _is_locked(self, process: psutil.Process) -> bool:
        try:
            return set(self._lock_options()) <= set(process.cmdline())
        except psutil.NoSuchProcess:
            return False

    def _wait_until_ready(self, process: psutil.Process, say: Progress) -> str:
        began = time.monotonic()
        reported = 0
        while not (address := _read(self.home / "logs" / "http.ports")):
            waited = int(time.monotonic() - began)
            if not is_alive(process):
                raise UnavailableError(
                    f"The local node failed to start: {self._last_error()}\nSee {self.log}."
                )
            if waited > START_SECONDS:
                raise UnavailableError(f"The local node has not started in {waited} s. See {self.log}.")
            if waited >= reported + REPORT_SECONDS:
                reported = waited
                say(f"  still starting ({waited} s)")
            time.sleep(0.1)
        port = address.rpartition(":")[2]
        self._port_file.write_text(port)
        import urllib3

        url = f"http://127.0.0.1:{port}"
        # Whatever the answer: one damaged index must not keep the others from use.
        urllib3.request(
            "GET",
            f"{url}/_cluster/health?wait_for_status=yellow&timeout=60s",
            headers={"authorization": f"ApiKey {self.key()}"},
            timeout=START_SECONDS,
        )
        return url

    def _last_error(self) -> str:
        """The log's last line that is neither a warning nor part of a stack trace."""
        lines = _read(self.log).splitlines()
        causes = [
            line for line in lines if line[:1].strip() and not re.search("WARN|For complete error", line)
        ]
        return (causes or ["it was killed, perhaps for lack of memory"])[-1][:200]

    def _recorded_process(self) -> psutil.Process | None:
        with contextlib.suppress(ValueError, OverflowError, psutil.Error):
            process = psutil.Process(int(_read(self._pid_file)))
            if self.is_node(process):
                return process
        return None

    def is_node(self, process: psutil.Process) -> bool:
        try:
            is_ours = process.uids().real == launch.account().get("user", os.getuid())
            return is_ours and launch.marker(self.home) in process.cmdline()
        except psutil.Error:
            return False


def _end(process: psutil.Process) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        process.terminate()
        if not has_ended(process, STOP_SECONDS):
            process.kill()
            has_ended(process, STOP_SECONDS)


def has_ended(process: psutil.Process, within_seconds: float) -> bool:
    deadline = time.monotonic() + within_seconds
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not is_alive(process)


def is_alive(process: psutil.Process) -> bool:
    """A container may have nothing that reaps, so a zombie counts as gone once its threads are."""
    try:
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def _make_folder(folder: Path) -> None:
    """Root's folders must let the node's account through, whatever the umask."""
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(exist_ok=True)
        missing.chmod(0o755 if os.geteuid() == 0 else 0o700)


def _read(file: Path) -> str:
    try:
        return file.read_text(errors="replace").strip()
    except OSError:
        return ""
