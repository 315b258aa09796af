"""A job's share of the machine, under a mock of Linux's control groups in a private namespace."""

import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

GB = 10**9
# For each version: the process's groups, their mount, and the files of a group with some limits.
V1 = (
    "4:cpu,memory:{}",
    "cgroup cgroup rw,cpu,memory",
    lambda cores, memory: {
        "cpu.cfs_quota_us": cores * 100_000 if cores else -1,
        "cpu.cfs_period_us": 100_000,
        "memory.limit_in_bytes": memory or 2**63 - 4096,
        "memory.usage_in_bytes": 9 * GB // 10,
        "memory.stat": f"total_cache {8 * GB // 10}\ntotal_rss {GB // 10}",
    },
)
V2 = (
    "0::{}",
    "cgroup2 cgroup2 rw",
    lambda cores, memory: {
        "cgroup.controllers": "cpu memory",
        "cpu.max": f"{cores * 100_000 if cores else 'max'} 100000",
        "memory.max": memory or "max",
        "memory.current": 9 * GB // 10,
        "memory.stat": f"anon {GB // 10}\nfile {8 * GB // 10}",
    },
)
MOUNT = """
mount --bind groups /sys/fs/cgroup && mount --bind cgroup /proc/$$/cgroup &&
mount --bind mountinfo /proc/$$/mountinfo || exit 77
exec "$@"
"""
SHARE = "from go9 import _checks, _core; print(_checks.threads(None), _core.free_memory())"


@pytest.mark.skipif(shutil.which("unshare") is None, reason="needs Linux's namespaces")
@pytest.mark.parametrize("version", [V1, V2], ids=["v1", "v2"])
@pytest.mark.parametrize(
    ("job", "own"),
    [("", ""), ("slurm/job_7", "slurm/job_7/step_0/task_0")],
    ids=["docker", "slurm"],
)
def test_a_process_sees_the_share_of_its_job(version, job, own, tmp_path):
    line, mount, files = version
    root = tmp_path / "groups"
    (root / own).mkdir(parents=True)
    for group in [root, *root.rglob("*")]:
        for name, text in (files(1, GB) if group == root / job else files(None, None)).items():
            (group / name).write_text(f"{text}\n")
    (tmp_path / "cgroup").write_text(line.format(f"/{own}\n"))
    (tmp_path / "mountinfo").write_text(f"30 20 0:26 / /sys/fs/cgroup rw - {mount}\n")
    command = ["unshare", "-rm", "sh", "-c", MOUNT, "sh", sys.executable, "-c", SHARE]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    if process.returncode == 77 or process.stderr.startswith("unshare:"):
        pytest.skip(f"needs a namespace of its own: {process.stderr}")
    # The cached files would make way.
    assert process.stdout == f"1 {9 * GB // 10}\n", process.stderr
