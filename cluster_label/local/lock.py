"""The lock on the local node: a key that only its owner can read, and a plugin that asks for it."""

import contextlib
import hashlib
import os
import secrets
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from cluster_label.errors import UnavailableError

SOURCE = Path(__file__).with_name("Lock.java")
_DESCRIPTOR = """\
name=cluster-label-lock
description=Refuses whoever lacks the key
version=1
classname=clusterlabel.Lock
java.version=21
opensearch.version={version}
"""


def read_key(file: Path) -> str:
    """The key in `file`, which is made if there is none."""
    if not file.exists():
        with tempfile.NamedTemporaryFile("w", dir=file.parent) as new:  # which only its owner can read
            new.write(secrets.token_hex(32))
            new.flush()
            os.fsync(new.fileno())
            with contextlib.suppress(FileExistsError):
                os.link(new.name, file)  # whole or not at all, and never over another command's
    key = file.read_text(errors="replace").strip()
    if not (key.isascii() and key.isalnum()):
        raise UnavailableError(f"{file} holds no key. Delete it, and a new one is made.")
    return key


def java_options(folder: Path, key: str) -> list[str]:
    """What makes a node a locked one. Any account can read a command line, so it has only a digest."""
    return [
        f"-Dopensearch.path.home={folder}",
        f"-Dcluster_label.key_sha256={hashlib.sha256(key.encode()).hexdigest()}",
    ]


def build(folder: Path, software: Path, version: str) -> None:
    """Make `folder` an OpenSearch home with the plugin, which the node's own Java compiles."""
    opensearch = software / "libexec" / "opensearch"
    stamp, recipe = folder / "built-from", f"{opensearch}\n{SOURCE.read_text()}"
    if stamp.exists() and stamp.read_text() == recipe:
        return
    shutil.rmtree(folder, ignore_errors=True)
    plugin = folder / "plugins" / "lock"
    plugin.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as classes:
        compiler = subprocess.run(
            [software / "bin" / "javac", "-proc:none", "-cp", "lib/*", "-d", classes, SOURCE],
            cwd=opensearch,
            env={"LC_ALL": "C.UTF-8"},
            capture_output=True,
            text=True,
        )
        if compiler.returncode:
            raise UnavailableError(
                f"Could not build the local node's lock: {compiler.stderr.strip():.200}\n"
                f"Delete {software}, and it is installed again."
            )
        with zipfile.ZipFile(plugin / "lock.jar", "w") as jar:
            for file in Path(classes).rglob("*.class"):
                jar.write(file, file.relative_to(classes))
    (plugin / "plugin-descriptor.properties").write_text(_DESCRIPTOR.format(version=version))
    for path in (folder, *folder.rglob("*")):  # under root, the node runs as another account
        path.chmod(0o755 if path.is_dir() else 0o644)
    for name in ("bin", "lib", "modules"):
        (folder / name).symlink_to(opensearch / name)
    stamp.write_text(recipe)
