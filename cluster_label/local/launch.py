"""The command that runs the local node, and the account that it runs as."""

import os
import re
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Any

import psutil

from cluster_label.errors import InputError

GIGABYTE = 1 << 30
MARKER = "-Dopensearch.path.conf="
SETTINGS = {
    "cluster.name": "cluster-label",
    "node.name": "local",
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "transport.port": "0",
    "node.portsfile": "true",
    # A laptop's disk is often over 90% full, with plenty left for an index.
    "cluster.routing.allocation.disk.threshold_enabled": "false",
    "cluster.indices.close.enable": "false",
    "action.destructive_requires_name": "true",
    "http.cors.enabled": "false",
}
# What OpenSearch's own launcher passes. That is a shell script which breaks on a path with a space in it,
# such as macOS's Application Support, and starts four more JVMs first.
JVM_OPTIONS = [
    "-XX:+UseG1GC",
    "-XX:+UseCompactObjectHeaders",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:-UsePerfData",
    "--add-modules=jdk.incubator.vector",
    "--enable-native-access=ALL-UNNAMED",
    "-Dfile.encoding=UTF-8",
    "-Djava.awt.headless=true",
    "-Djava.locale.providers=SPI,CLDR",
    "-Djna.nosys=true",
    "-Dio.netty.noUnsafe=true",
    "-Dio.netty.noKeySetOptimization=true",
    "-Dio.netty.recycler.maxCapacityPerThread=0",
    "-Dlog4j.shutdownHookEnabled=false",
    "-Dlog4j2.disable.jmx=true",
    "-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1",
    "-Dopensearch.distribution.type=tar",
    "-Dopensearch.bundled_jdk=true",
]
LOGGING = """\
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = [%d{ISO8601}][%-5p][%c{1.}] %m%n
rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
"""


def account() -> dict[str, Any]:
    """Arguments for subprocess that give up root, as which no engine will start."""
    if os.geteuid() != 0:
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def marker(home: Path) -> str:
    """The argument by which the node's process is told from any other."""
    return f"{MARKER}{home / 'config'}"


def prepare(home: Path) -> None:
    """Make the node's folders, and check that its account can reach them."""
    if re.search(r"[:,=]|\$\{", str(home)):
        raise InputError(f"Java cannot use {home}, as it has one of : , = ${{. Set CLUSTER_LABEL_HOME.")
    owner = account()
    for name in ("config", "data", "logs", "snapshots", "tmp"):
        if not (home / name).exists():
            # Filled before it is handed over: root must not write where another account can plant links.
            new = home / f"{name}.new"
            shutil.rmtree(new, ignore_errors=True)
            new.mkdir(mode=0o700)
            if name == "config":
                (new / "log4j2.properties").write_text(LOGGING)
            for path in [*new.iterdir(), new] if owner else []:
                os.chown(path, owner["user"], owner["group"])
            new.rename(home / name)
    if owner and subprocess.run(["/bin/sh", "-c", 'test -w "$0"', home / "data"], **owner).returncode:
        raise InputError(
            f"The engine will not run as root, and the account 'nobody' cannot reach {home}. "
            "Set CLUSTER_LABEL_HOME to a folder whose parents are open to others, such as one in /var/lib."
        )


def spawn(home: Path, software: Path, first_port: int, log: Path, options: list[str]) -> int:
    """Start the node on the first free port from `first_port` on, to outlive us. Return its pid."""
    opensearch = software / "libexec" / "opensearch"
    settings = {
        **SETTINGS,
        "http.port": f"{first_port}-{first_port + 99}",
        "path.data": home / "data",
        "path.logs": home / "logs",
        "path.repo": home / "snapshots",
    }
    command = [
        str(software / "bin" / "java"),
        f"-Xmx{_heap()}",
        *JVM_OPTIONS,
        f"-javaagent:{opensearch / 'agent' / 'opensearch-agent.jar'}",
        f"-Djava.io.tmpdir={home / 'tmp'}",
        *options,
        marker(home),
        *("-cp", str(opensearch / "lib" / "*"), "org.opensearch.bootstrap.OpenSearch"),
        *(f"-E{name}={value}" for name, value in settings.items()),
    ]
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=home / "logs",
            env={"LC_ALL": "C.UTF-8"},  # none of the user's secrets or Java options
            start_new_session=True,
            **account(),
        )
    threading.Thread(target=process.wait, name="node reaper", daemon=True).start()
    return process.pid


def _heap() -> str:
    """A quarter of the memory, from 1 GB (less trips the circuit breaker) to 4 GB."""
    heap = os.environ.get("CLUSTER_LABEL_HEAP")
    if heap and not re.fullmatch(r"[1-9]\d*[mMgG]", heap):
        raise InputError(f"CLUSTER_LABEL_HEAP must look like 2g or 1500m, not {heap!r}.")
    return heap or f"{min(max(psutil.virtual_memory().total // 4 // GIGABYTE, 1), 4)}g"
