"""Runs a job the way `python main.py` would, and reports how it ended."""

import ast
import atexit
import binascii
import builtins
import contextlib
import gc
import json
import linecache
import mmap
import os
import sys
import threading
import traceback
import types
import weakref
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any, NoReturn

from sandbox import frames
from sandbox.inside import channel, compiling, errors, glimpses, kept_names, rounding, values
from sandbox.inside.compiling import Namespace
from sandbox.inside.errors import MAIN
from sandbox.inside.kept_names import KeptNames
from sandbox.inside.streams import Streams
from sandbox.inside.tracer import Tracer
from sandbox.protocol import OBSERVATION_BYTES, Job

_INSPECT = "<inspect>"

# This memory is released when the program raises, so that even a MemoryError can be reported.
_reserve = mmap.mmap(-1, 4 * 1024 * 1024, mmap.MAP_PRIVATE)

_template_main = sys.modules["__main__"]  # its frames are still on our stack


class _NamespaceHolder:
    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace


class Program:
    def __init__(self, job: Job, streams: Streams) -> None:
        self._job = job
        self._streams = streams
        self._namespace = _new_main()
        self._seen: dict[str, Any] = {}
        self._tracer = Tracer(job.trace_from, streams.position, self._cut_short) if job.trace_from else None

    def run(self) -> int:
        """Runs the job, reports to the runner, and returns the exit code."""
        report: dict[str, Any] = {"exit_code": 0}
        try:
            self._prepare()
            self._run_and_observe()
        except BaseException as error:
            _reserve.close()
            report = errors.report(error)
        self._send_observations()
        self._shut_down()
        return self._end(report)

    def _prepare(self) -> None:
        for file in self._job.files:
            path = Path(file.path)
            if len(path.parts) > 1:
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(binascii.a2b_base64(file.base64))
        vars(builtins)["display"] = self._streams.display
        if self._job.rounding:
            rounding.shift_pi(self._job.rounding[0])
        figures = sys.modules.get("sandbox.inside.figures")
        for prelude in self._job.preludes:
            with self._streams.muted(prelude.stdin):
                try:
                    source = compiling.with_futures_first(prelude.source, "<setup>")
                    source = kept_names.with_builtins_pinned(source, self._job.kept_names, self._namespace)
                    exec(compile(source, "<setup>", "exec", dont_inherit=True), self._namespace)
                except BaseException as error:
                    if not (prelude.may_raise or _is_clean_exit(error)):
                        raise
                if figures:
                    figures.show_remaining()
        if not self._job.echo:
            del vars(builtins)["display"]
        if figures:
            vars(figures)["drawing"] = self._job.draw
        self._streams.begin(self._job.stdin)

    def _run_and_observe(self) -> None:
        job = self._job
        plots = sys.modules["sandbox.inside.plots.recorder"].Recorder() if job.plots else None
        lines = [f"{line}\n" for line in job.source.removesuffix("\n").split("\n")]
        # No such file exists, so tracebacks and inspect.getsource find the lines here.
        linecache.cache[MAIN] = (0, None, lines + job.after.splitlines(keepends=True), MAIN)
        kept = KeptNames(job.kept_names, self._namespace)
        try:
            self._execute(self._main_source())
        except SystemExit as stop:
            if not _is_clean_exit(stop):
                raise
        if job.after:
            self._streams.reopen_input()
            self._run_after(len(lines), kept)
        if job.inspect:
            if job.stdin:
                self._streams.reopen_input()
                self._seen["input_at"] = self._streams.resume_input(job.inspect_input_at)
            self._seen["values"] = [self._inspect(place, kept) for place in range(len(job.inspect))]
        if job.rounding:
            rounding.restore()
        if plots:
            self._seen["drawing"] = plots.send()
        self._seen["reached_end"] = True

    def _run_after(self, lines_above: int, kept: KeptNames) -> None:
        self._seen["reached_after"] = True
        source = "\n" * lines_above + self._job.after
        try:
            self._execute(self._with_records(kept.restored_in(source, MAIN, "exec")))
        except BaseException as error:
            stack = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in stack if frame.f_code.co_filename == MAIN]
            # The author's lines may end with `unittest.main()`, but a learner's function may not leave them early.
            by_author = _is_clean_exit(error) and lines and min(lines) > lines_above
            if by_author and compiling.is_final_exit(source, MAIN, lines[0]):
                return
            if lines:
                self._seen["raised_in_after"] = lines[0] - lines_above
            raise

    def _main_source(self) -> str | ast.Module:
        job = self._job
        source = compiling.with_futures_first(job.source, MAIN)
        if job.echo and not job.source.rstrip().endswith(";"):
            source = compiling.as_tree(source, MAIN)
            if source.body and isinstance(last := source.body[-1], ast.Expr):
                compiling.pass_to(self._echo, last)
        if job.rounding:
            direction, line = job.rounding
            source = compiling.as_tree(source, MAIN)

            def start_rounding() -> None:
                rounding.set_direction(direction)

            compiling.unfold_from(line, source)
            compiling.call_before(line, start_rounding, source)
        return source

    def _with_records(self, after: str | ast.Module) -> str | ast.Module:
        for place in self._job.recorded:
            after = compiling.as_tree(after, MAIN)
            if isinstance(statement := after.body[place], ast.Expr):
                compiling.pass_to(self._record, statement)
        return after

    def _record(self, value: object) -> None:
        self._seen.setdefault("recorded", []).append(values.encode(value, keep_rows=True))

    def _inspect(self, place: int, kept: KeptNames) -> values.Plain:
        expression = self._job.inspect[place]
        try:
            code = compile(kept.restored_in(expression, _INSPECT, "eval"), _INSPECT, "eval", dont_inherit=True)
            with contextlib.nullcontext() if expression.isidentifier() else self._streams.marked_as_call(place):
                value = eval(code, self._namespace)
            return values.encode(value, keep_rows=self._job.keep_rows)
        except BaseException as error:
            return values.encode_error(error)

    def _execute(self, source: str | ast.Module) -> None:
        code = compile(source, MAIN, "exec", dont_inherit=True, optimize=1 if self._job.rounding else -1)
        if not self._tracer:
            exec(code, self._namespace)
            return
        sys.settrace(self._tracer.on_call)
        try:
            exec(code, self._namespace)
        finally:
            sys.settrace(None)

    def _echo(self, value: object) -> None:
        drawn = value[0] if isinstance(value, list) and value else value
        if value is not None and not type(drawn).__module__.startswith("matplotlib."):  # its figure says it better
            self._streams.display(value)

    def _send_observations(self) -> None:
        if self._job.variables:
            self._seen["variables"] = [glimpses.glimpse(*pair) for pair in glimpses.variables(self._namespace)]
        if self._tracer:
            self._seen["trace"] = self._tracer.describe()
        text = json.dumps(self._seen).encode()
        channel.send(frames.OBSERVATIONS, text if len(text) <= OBSERVATION_BYTES else b'{"too_large": true}')

    def _shut_down(self) -> None:
        """Takes the interpreter's own last steps, except the slow one of taking every library apart."""
        threading._shutdown()  # type: ignore[attr-defined]
        if figures := sys.modules.get("sandbox.inside.figures"):
            figures.show_remaining()
        atexit._run_exitfuncs()
        # The collector runs __del__ methods while the program's names are intact. Should a library's cache keep
        # those names alive, as typing's does, they are cleared.
        holder = self._namespace["__keeper__"] = _NamespaceHolder(self._namespace)
        survivor = weakref.ref(holder)
        sys.modules.pop("__main__", None)
        del holder, self._namespace
        gc.collect()
        if kept := survivor():
            kept.namespace.clear()
            gc.collect()

    def _end(self, report: dict[str, Any]) -> int:
        self._streams.flush()
        channel.send(frames.END, json.dumps(report).encode())
        return int(report["exit_code"])

    def _cut_short(self) -> NoReturn:
        self._send_observations()
        os._exit(self._end({"exit_code": 0}))


def _is_clean_exit(error: BaseException) -> bool:
    """Whether the error is a successful exit, as from `sys.exit(main())`, after which `after` still runs."""
    return isinstance(error, SystemExit) and error.code in (None, 0)


def _new_main() -> Namespace:
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main).update(
        __annotations__={},
        __builtins__=builtins,
        __cached__=None,
        __file__=MAIN,
        __loader__=SourceFileLoader("__main__", MAIN),
    )
    sys.argv = [MAIN]
    return vars(main)
