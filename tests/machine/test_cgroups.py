"""Limits that a scheduler or a container sets, read from a made-up /proc and /sys."""

import pytest

from hushroom.commands import doctor
from hushroom.errors import InputError
from hushroom.isolation import capacity, cgroups
from tests.support import write

MB = 2**20
V2 = "30 1 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
SYSTEMD = {
    "proc/self/cgroup": "0::/a.slice/b:c.scope/step\n",
    "proc/self/mountinfo": "1 0 8:1 / / rw - ext4 /dev/sda1 rw\n" + V2,
    "cg/a.slice/memory.max": 500 * MB,
    "cg/a.slice/memory.current": 450 * MB,
    "cg/a.slice/memory.stat": f"anon 1\ninactive_file {60 * MB}\nactive_file {10 * MB}",
    "cg/a.slice/cpu.max": "250000 100000",
    "cg/a.slice/b:c.scope/memory.max": 200 * MB,
    "cg/a.slice/b:c.scope/cpu.max": "400000 100000",
    "cg/a.slice/b:c.scope/pids.max": 100,
    "cg/a.slice/b:c.scope/pids.current": 20,
    "cg/a.slice/b:c.scope/step/cpu.max": "max 100000",
    "cg/a.slice/b:c.scope/step/memory.max": "max",
    "cg/other.slice/memory.max": MB,
}
SLURM = {
    "proc/self/cgroup": "4:memory:/job/0\n3:cpuset:/x\n2:cpu,cpuacct:/job/0\n1:pids:/job\n0::/",
    "proc/self/mountinfo": V2
    + "31 1 0:27 / /v1/my\\040memory rw - cgroup cgroup rw,memory\n"
    + "32 1 0:28 / /v1/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
    + "33 1 0:29 /job /v1/pids rw - cgroup cgroup rw,pids\n",
    "v1/my memory/job/memory.limit_in_bytes": 200 * MB,
    "v1/my memory/job/memory.usage_in_bytes": 100 * MB,
    "v1/my memory/job/memory.stat": f"inactive_file {MB}\ntotal_inactive_file {20 * MB}",
    "v1/my memory/job/0/memory.limit_in_bytes": 2**63 - 4096,
    "v1/cpu,cpuacct/job/cpu.cfs_quota_us": 125_000,
    "v1/cpu,cpuacct/job/cpu.cfs_period_us": 50_000,
    "v1/cpu,cpuacct/job/0/cpu.cfs_quota_us": -1,
    "v1/cpu,cpuacct/job/0/cpu.cfs_period_us": 100_000,
    "v1/pids/pids.max": 90,
    "v1/pids/pids.current": 10,
}
CONTAINER = {
    "proc/self/cgroup": "0::/",
    "proc/self/mountinfo": V2,
    "cg/memory.high": 120 * MB,
    "cg/cpu.max": "25000 10000",
    "cg/pids.max": 80,
}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setattr(cgroups, "_ROOT", tmp_path)
    for module in (capacity, doctor):
        monkeypatch.setattr(module, "usable_cores", lambda: [*range(8)])
    return lambda files: [write(tmp_path / name, str(text)) for name, text in files.items()]


@pytest.mark.parametrize("files", [SYSTEMD, SLURM, CONTAINER], ids=["v2", "v1", "container"])
def test_the_tightest_limit_above_us_holds(machine, files):
    machine(files)
    assert (cgroups.free_memory(), cgroups.free_tasks(), cgroups.cpu_quota()) == (120 * MB, 80, 2.5)
    assert capacity.default_workers() == 3
    assert capacity.workers_that_fit(4, wanted=3) == 2
    with pytest.raises(InputError, match=r"120 MB of free memory.*this job or container"):
        capacity.workers_that_fit(11, wanted=1)
    assert "time of 2.5, so the default is 3 workers" in doctor._seats().found


def test_a_system_without_cgroups_has_no_limit(machine):
    assert (cgroups.free_memory(), cgroups.free_tasks(), cgroups.cpu_quota()) == (None,) * 3
    assert capacity.default_workers() == 8


@pytest.mark.parametrize(("quota", "workers"), [("1000 100000", 1), ("6400000 100000", 8)])
def test_workers_stay_between_one_and_the_cores(machine, quota, workers):
    machine(CONTAINER | {"cg/cpu.max": quota})
    assert capacity.default_workers() == workers


def test_a_limit_that_is_used_up_leaves_no_seat(machine):
    machine(CONTAINER | {"cg/pids.current": 85})
    with pytest.raises(InputError, match="0 more threads allows 0 seats"):
        capacity.workers_that_fit(1, wanted=1)
