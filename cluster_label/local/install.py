"""Installing programs from conda-forge, with no conda on the machine."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from cluster_label.errors import UnavailableError

MAX_REASON_LENGTH = 200


def is_installed(prefix: Path) -> bool:
    return (prefix / "installed").exists()


def install(prefix: Path, specs: Sequence[str], progress: Callable[[str], None]) -> None:
    """Put the packages in `prefix`, unless they are there. A cut-off attempt is started again."""
    from filelock import FileLock

    if is_installed(prefix):
        return
    with FileLock(prefix.with_name(f"{prefix.name}.lock")):
        if is_installed(prefix):
            return
        shutil.rmtree(prefix, ignore_errors=True)
        # A process of its own: rattler needs an event loop and leaves threads, and a caller may fork later.
        command = [sys.executable, "-P", "-m", __name__, str(prefix), *specs]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, umask=0o022
        ) as installer:
            last_line = "the installer stopped"
            for line in installer.stdout or ():
                if line.startswith("  "):
                    progress(line.rstrip())
                else:
                    last_line = line.strip()
        if installer.returncode != 0:
            shutil.rmtree(prefix, ignore_errors=True)
            advice = (
                "Free 2 GB there, or set CLUSTER_LABEL_HOME"
                if "No space left" in last_line
                else "Check the network (HTTPS_PROXY, or a mirror in CLUSTER_LABEL_CONDA_CHANNEL)"
            )
            raise UnavailableError(
                f"Could not install from conda-forge into {prefix.parent}: {last_line[:MAX_REASON_LENGTH]}\n"
                f"{advice}, or name a cluster with the option `url`."
            )
        (prefix / "installed").touch()


async def _download(prefix: Path, specs: Sequence[str]) -> None:
    import rattler

    class Reporter(rattler.InstallerReporter):
        done = 0

        def on_link_complete(self, index: int) -> None:
            self.done += 1
            if self.done % 10 == 0 or self.done == len(records):
                print(f"  {self.done} of {len(records)} packages installed", flush=True)

    downloads = prefix / "downloads"
    records = await rattler.solve(
        [os.environ.get("CLUSTER_LABEL_CONDA_CHANNEL") or "conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    print(f"  downloading {sum(record.size or 0 for record in records) / 1e6:.0f} MB", flush=True)
    reporter = Reporter()  # type: ignore[abstract]  # its other callbacks are optional
    await rattler.install(records, prefix, cache_dir=downloads, reporter=reporter)
    shutil.rmtree(downloads, ignore_errors=True)


if __name__ == "__main__":
    import asyncio

    status = 1
    try:
        asyncio.run(_download(Path(sys.argv[1]), sys.argv[2:]))
        status = 0
    except Exception as error:
        print(" ".join(str(error).split()), flush=True)
    finally:
        os._exit(status)  # rattler's threads can crash an interpreter that is shutting down
