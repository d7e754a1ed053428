"""The browsers that the tests and benchmarks drive."""

import os
import shutil
import subprocess
import sys

from builder import BuildError

# For each browser: the names it goes by on PATH. The first is also its Debian package.
NAMES = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}
# Chromium would otherwise call home while it is being tested.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def find_browser(browser: str) -> str | None:
    """The path in AGORA_CHROMIUM or AGORA_FIREFOX, or else the browser on PATH."""
    return os.environ.get(f"AGORA_{browser.upper()}") or next(
        filter(None, map(shutil.which, NAMES[browser])), None
    )


def install_browsers() -> None:
    missing = [browser for browser in NAMES if not find_browser(browser)]
    if not missing:
        return
    advice = f"Install {' and '.join(missing)}, or give the path in AGORA_{missing[0].upper()}."
    if sys.platform != "linux" or not shutil.which("apt-get"):
        raise BuildError(f"The browser tests need a browser that was not found. {advice}")
    packages = [NAMES[browser][0] for browser in missing]
    print(f"Installing {' and '.join(packages)} with apt-get", flush=True)
    apt = [
        *([] if os.geteuid() == 0 else ["sudo"]),
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-qq",
    ]
    try:
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--yes", *packages], check=True, stdout=subprocess.DEVNULL)
    except (subprocess.CalledProcessError, FileNotFoundError):
        raise BuildError(f"Could not install the browsers (see above). {advice}") from None
