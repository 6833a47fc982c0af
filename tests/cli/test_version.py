import subprocess
import sys
import tomllib


def test_the_version_is_the_packages_and_loads_nothing_heavy(sample):
    project = tomllib.loads((sample.parents[1] / "pyproject.toml").read_text())["project"]
    command = [sys.executable, "-X", "importtime", "-m", "sarcflow", "--version"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == f"sarcflow {project['version']}\n"
    assert "argparse" in done.stderr
    assert not [name for name in ("numpy", "pandas", "pydantic") if name in done.stderr]
