import socket

import pytest

from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from sandbox.protocol import Caller, Ending, Job
from sandbox.runner.choice import FULL, choose


def test_temporary_files_work(as_plain):
    as_plain("""
        import os, tempfile
        with tempfile.TemporaryDirectory() as folder:
            for make in (tempfile.TemporaryFile, tempfile.NamedTemporaryFile):
                with make(dir=folder) as file:
                    print(file.write(b"abc"), file.seek(0), file.read())
        print(os.path.exists(folder))
    """)


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_sqlite_keeps_a_database_in_a_file(as_plain, journal):
    as_plain(f"""
        import sqlite3
        database = sqlite3.connect("shop.db")
        database.executescript("pragma journal_mode={journal}; create table t(x); insert into t values (7)")
        database.close()
        print(sqlite3.connect("shop.db").execute("select x from t").fetchall())
    """)


def test_files_can_be_touched_copied_and_truncated(as_plain):
    as_plain("""
        import os, shutil
        from pathlib import Path
        Path("a").touch()
        print(Path("a").exists(), Path("a").write_text("hello"))
        Path("a").touch()
        shutil.copy2("a", "b")
        os.truncate("a", 2)
        print(Path("a").read_text(), Path("b").read_text())
    """)


def test_the_quick_copies_that_path_copy_tries_fail_with_the_errors_that_it_expects(run):
    source = """
import ctypes, errno, fcntl, pathlib
pathlib.Path("a").write_text("hello")
a, b, libc = open("a"), open("b", "w"), ctypes.CDLL(None, use_errno=True)
try:
    fcntl.ioctl(b, 0x40049409, a.fileno())  # FICLONE
except OSError as error:
    print(error.errno == errno.EOPNOTSUPP)
libc.copy_file_range(a.fileno(), None, b.fileno(), None, 5, 0)
print(ctypes.get_errno() == errno.EXDEV)
"""
    assert run(source).stdout == "True\nTrue\n"


def test_truncating_stops_at_the_runs_own_folder(run, tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("whole")
    assert run(f"import os; os.truncate({str(canary)!r}, 0)").error.type == "PermissionError"
    assert canary.read_text() == "whole"


def test_it_can_import_a_module_that_it_wrote(as_plain):
    as_plain("open('mine.py', 'w').write('x = 1'); import mine; print(mine.x)")


def test_time_zones_and_mime_types_are_known(as_plain):
    as_plain("""
        import datetime, mimetypes, zoneinfo
        print(datetime.datetime(2024, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris")), mimetypes.guess_type("a.csv"))
    """)


def test_the_default_locale_can_be_set(as_plain):
    as_plain("import locale; print(locale.setlocale(locale.LC_ALL, ''))")


def test_the_user_is_called_learner(run):
    assert run("import getpass; print(getpass.getuser())").stdout == "learner\n"


@pytest.mark.parametrize(
    "source",
    [
        "import subprocess; subprocess.run(['true'])",
        "import os; os.system('true')",
        "import multiprocessing; multiprocessing.Process(target=int).start()",
        "import multiprocessing; multiprocessing.Pool(1)",
        "import multiprocessing; multiprocessing.Queue()",
        "import multiprocessing; multiprocessing.Value('i')",
        "from concurrent.futures import ProcessPoolExecutor; ProcessPoolExecutor(1)",
    ],
)
def test_starting_a_process_is_refused_in_plain_words(run, source):
    assert "cannot start other programs or processes" in run(source).error.message


@pytest.mark.parametrize(
    "source",
    [
        "import socket; socket.socket().connect(('127.0.0.1', {port}))",
        "import urllib.request; urllib.request.urlopen('http://127.0.0.1:{port}', timeout=1)",
        "import pandas; pandas.read_csv('http://127.0.0.1:{port}/a.csv')",
    ],
)
def test_the_network_is_refused_in_plain_words(run, source):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = run(source.format(port=listener.getsockname()[1]))
    assert "cannot use the network" in result.error.message


def test_sets_and_wide_tables_print_the_same_on_every_run_and_runner(run, as_plain, tmp_path):
    source = "import pandas as pd\nprint({'S', 'M', 'L'}, set('abcdefgh'), pd.DataFrame([range(1000, 1040)]))"
    first = as_plain(source).stdout
    with LocalRunner(RunnerConfig(tmp_path, slots=1)) as other:
        assert other.client.run(Job(source), Caller("test")).stdout == run(source).stdout == first


@pytest.mark.parametrize(
    "source",
    [
        "import random; print(random.random())",
        "import numpy as np\nprint(np.random.rand())",
        "from scipy import stats\nprint(stats.norm.rvs())",
    ],
)
def test_unseeded_random_numbers_differ_between_runs(run, source):
    assert len({run(source).stdout for _ in range(4)}) == 4


def test_a_patch_or_a_file_is_gone_by_the_next_run(run):
    assert run("import numpy as np\nnp.mean = max\nopen('note', 'w').close()").ending is Ending.FINISHED
    result = run("import numpy as np\nimport pathlib\nprint(np.mean([1, 3]), pathlib.Path('note').exists())")
    assert result.stdout == "2.0 False\n"


@pytest.mark.parametrize(
    "line",
    [
        "print(table.describe(), table.groupby('a').sum(), table.corr())",
        "print(table.corr(method='kendall'))",
        "print(table['b'].interpolate(method='quadratic'))",
    ],
)
def test_the_choice_of_template_never_changes_the_result(run, as_plain, line):
    light = f"import pandas as pd\ntable = pd.DataFrame(dict(a=[1, 2, 2, 4], b=[1, None, 5, 3]))\nprint('once')\n{line}"
    full = f"{light}\nimport sklearn"
    assert choose(Job(light)) < choose(Job(full)) == FULL
    assert as_plain(light) == run(full)
