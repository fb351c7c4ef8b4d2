"""Runs programs under plain `python` and in the sandbox, and reports where their endings or output differ.

    python -m benchmarks.real_programs FOLDER_OR_FILE...

The plain runs are not confined, so give it only programs that you have read.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from tests.support.plain_python import Verdict, compare


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, help="programs, or folders to search for them")
    parser.add_argument("--seconds", type=float, default=15, help="how long a plain run may take (default: 15)")
    arguments = parser.parse_args()
    if missing := [str(path) for path in arguments.paths if not path.exists()]:
        parser.error(f"not found: {', '.join(missing)}")
    programs = [file for path in arguments.paths for file in (sorted(path.rglob("*.py")) if path.is_dir() else [path])]
    if not programs:
        parser.error("found no programs")

    counts: Counter[Verdict] = Counter()
    # Not /tmp, which is often in memory: the runner needs a disk.
    with (
        tempfile.TemporaryDirectory(dir="/var/tmp") as folder,
        LocalRunner(RunnerConfig(Path(folder, "runner"), slots=1)) as runner,
    ):
        for program in programs:
            source = program.read_text(encoding="utf-8")
            verdict, details = compare(source, arguments.seconds, runner, Path(folder, "fonts"))
            counts[verdict] += 1
            if verdict is not Verdict.SAME:
                print(f"{program}: {verdict}", *details, sep="\n    ", flush=True)
    print(f"\n{len(programs):5} programs")
    for verdict in Verdict:
        print(f"{counts[verdict]:5} {verdict}")
    return 1 if counts[Verdict.DIFFERENT] else 0


if __name__ == "__main__":
    sys.exit(main())
