"""Why a Linux host refuses bubblewrap, and the least that has to change."""

import os
import re
from contextlib import suppress
from pathlib import Path

_PROFILE = "bwrap-userns-restrict"
_APPARMOR = (
    "Ubuntu's AppArmor keeps it from making namespaces. Allow that for bubblewrap alone: "
    f"`sudo apt install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/{_PROFILE} "
    f"/etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/{_PROFILE}`"
)
# In the order in which bubblewrap meets them, each with the sign that it has got that far.
_CONTAINER_GUARDS = {"seccomp": "namespace", "apparmor": "slave", "systempaths": "mount proc"}
_SWITCHES = {"kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 15000}


def explain(error: str, root: Path = Path("/")) -> str:
    """The cause and then the remedy, from what bubblewrap printed."""
    marks = ((root / name).exists() for name in (".dockerenv", "run/.containerenv"))
    contained = any(marks) or not {"container", "KUBERNETES_SERVICE_HOST"}.isdisjoint(os.environ)
    for name, wanted in _SWITCHES.items():
        if _kernel_setting(name, root) == "0":
            return f"User namespaces are turned off. Turn them on: `sudo sysctl {name}={wanted}`"
    restricted = _kernel_setting("kernel.apparmor_restrict_unprivileged_userns", root) == "1"
    if re.search("RTM_NEW|setting up [ug]id map", error) or (restricted and not contained):
        return _APPARMOR + " (on the host, if this is a container)" * contained
    signs = [sign in error for sign in _CONTAINER_GUARDS.values()]
    if not (contained or any(signs)):
        return "Its cause is not known. Ask this machine's administrator to allow user namespaces"
    guards = [*_CONTAINER_GUARDS][signs.index(True) if any(signs) else 0 :]
    options = " ".join(f"--security-opt {guard}=unconfined" for guard in guards)
    return f"That is how a container refuses it. With Docker, start the container with `{options}`"


def _kernel_setting(name: str, root: Path) -> str | None:
    with suppress(OSError):
        return (root / "proc/sys" / name.replace(".", "/")).read_text().strip()
    return None
