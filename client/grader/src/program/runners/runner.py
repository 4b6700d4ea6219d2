"""Loads a student's file, lists its functions, and calls one. It knows nothing of the game.

Each request is a line with a JSON list: the name of a method of Runner, and its arguments. Each
reply is a line that starts with the word given as the argument, so that it cannot be confused with
what the student prints.
"""

from __future__ import annotations

import ast
import importlib.machinery
import importlib.util
import inspect
import io
import itertools
import json
import linecache
import operator
import os
import re
import sys
import time
import traceback
import types

# Python 3.8 cannot give arguments to the Callable of collections.abc.
from typing import Any, Callable  # noqa: UP035

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
READS_BEFORE_GIVING_UP = 3
MAX_ITEMS = 100
IS_CONFINED = "TTT_CONFINED" in os.environ


class Ttt:
    """The two pipes to ttt. The student's code gets other streams."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.requests = os.fdopen(os.dup(0), encoding="utf-8")
        self.replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        # With everything in one pipe, ttt can tell which call printed what.
        os.dup2(1, 2)

    def reply(self, fields: dict[str, Any]) -> None:
        self.replies.write(f"\n{self.prefix} {json.dumps(fields, ensure_ascii=False)}\n")
        self.replies.flush()

    def compile_import(self, data: bytes, path: str, *_: Any, **__: Any) -> Any:
        """Editors on Windows save in encodings that Python refuses. ttt can read them."""
        try:
            text = importlib.util.decode_source(data)
        except (SyntaxError, UnicodeDecodeError):
            self.reply({"decode": list(data)})
            text = json.loads(self.requests.readline())
        prepare_for_multiprocessing(text)
        return compile(text, path, "exec", dont_inherit=True)

    def pass_signals_on(self) -> None:
        """On an older kernel the sandbox lets no signal reach a child, so ttt sends it for us."""
        real_kill = os.kill
        own_id = os.getpid()

        def kill(process: int, signal: int) -> None:
            try:
                real_kill(process, signal)
            except PermissionError:
                if os.getpid() != own_id:
                    raise
                self.reply({"signal": [process, signal]})
                was_sent = json.loads(self.requests.readline())
                if not was_sent:
                    raise

        os.kill = kill


def prepare_for_multiprocessing(text: str) -> None:
    """That takes time, so it is done only for code that may need it."""
    is_needed = IS_CONFINED and re.search("multiprocessing|ProcessPool", text)
    if is_needed and "ttt_confined" not in sys.modules:
        path = os.path.join(os.path.dirname(__file__), "ttt_confined.py")
        module = sys.modules["ttt_confined"] = types.ModuleType("ttt_confined")
        with open(path, encoding="utf-8") as source:
            exec(source.read(), vars(module))  # noqa: S102


class AskedAgain(BaseException):
    """Ends a function that wants more than was typed. `except Exception` does not catch it."""


class Typist:
    """Gives out the typed lines one at a time, as a keyboard does."""

    def __init__(self, ttt: Ttt, lines: list[str], is_loading: bool) -> None:
        self.ttt = ttt
        self.lines = lines
        self.is_loading = is_loading
        self.reads = 0

    def next_line(self) -> str:
        self.reads += 1
        if self.reads <= len(self.lines):
            return self.lines[self.reads - 1] + "\n"
        # A loop that catches every error would ask for ever.
        if self.reads == len(self.lines) + READS_BEFORE_GIVING_UP and (
            self.lines or self.is_loading
        ):
            self.ttt.reply({"asked_again": True, "has_exited": True})
            os._exit(0)
        if self.lines:
            raise AskedAgain
        return ""


class Keyboard(io.RawIOBase):
    def __init__(self, next_line: Callable[[], str]) -> None:
        super().__init__()
        self.next_line = next_line

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        line = self.next_line().encode()
        buffer[: len(line)] = line
        return len(line)


def as_json(value: Any, depth: int = 0) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)[:MAX_ITEMS]
    if hasattr(value, "__iter__") and depth < 3:
        return [as_json(item, depth + 1) for item in itertools.islice(value, MAX_ITEMS)]
    if hasattr(value, "__index__") and abs(value) < 2**62:
        return operator.index(value)
    if isinstance(value, float) and abs(value) < 2**62:
        return value
    return {"type": type(value).__name__}


def from_json(value: Any) -> Any:
    return tuple(value["tuple"]) if isinstance(value, dict) else value


def describe(error: BaseException) -> list[str]:
    """Its kind, and a trace without this file's frames or the bulk of a deep recursion."""
    frames = [it for it in traceback.extract_tb(error.__traceback__) if it.filename != __file__]
    summary = "".join(traceback.format_exception_only(type(error), error)).rstrip()
    trace = "".join(traceback.format_list(frames[-8:])).rstrip()
    return [type(error).__name__, f"{summary[:2000]}\n{trace}"]


def parse(text: str, name: str) -> list[ast.stmt]:
    # A trace shows these lines, which may be in no file that Python can read.
    linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    tree = ast.parse(text, name)
    compile(tree, name, "exec", dont_inherit=True)
    return tree.body


def parse_cell(text: str, name: str) -> list[ast.stmt]:
    try:
        return parse(text, name)
    except SyntaxError:
        # Lines that start with % or ! are commands for Jupyter.
        return parse(re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", text), name)


def import_from_beside(path: str, text: str) -> None:
    """The file may import its neighbours, and the package that it is in."""
    folder = os.path.dirname(path)
    sys.path[0] = folder
    while os.path.basename(folder).isidentifier():
        is_named = re.search(rf"(from|import) +{os.path.basename(folder)}\b", text)
        if is_named or os.path.exists(os.path.join(folder, "__init__.py")):
            sys.path.append(os.path.dirname(folder))
        folder = os.path.dirname(folder)


def replace_jupyter() -> None:
    """Notebooks import IPython only to clear the screen, and this machine may not have it."""
    display: Any = types.ModuleType("IPython.display")
    display.clear_output = lambda *_, **__: None
    display.display = print
    display.HTML = display.Markdown = str
    package: Any = types.ModuleType("IPython")
    package.display = display
    sys.modules.update({"IPython": package, "IPython.display": display})


class Runner:
    def __init__(self, ttt: Ttt) -> None:
        self.ttt = ttt
        self.typist = Typist(ttt, [], False)
        self.paths: list[str] = []
        # Each statement has the number of its file: the student's is 0, and an adapter 1.
        self.statements: list[tuple[int, types.CodeType]] = []
        self.modules: list[types.ModuleType] = []
        self.stand_ins: dict[str, Any] = {}
        self.stand_ins_called: set[str] = set()
        self.seconds_added = 0

    def open(self, files: list[Any], skips_time: bool) -> dict[str, Any]:
        """Compiles each statement alone, so that ttt can leave out one that fails."""
        described = []
        bad_cells = []
        for number, (path, text, cells) in enumerate(files):
            self.paths.append(path)
            prepare_for_multiprocessing(text)
            flags = 0
            for count, cell in enumerate([text] if cells is None else cells, 1):
                where = "" if cells is None else f"code cell {count}, "
                name = path if cells is None else f"{path}, code cell {count}"
                try:
                    body = parse(cell, name) if cells is None else parse_cell(cell, name)
                except (SyntaxError, ValueError, RecursionError) as error:
                    if cells is None:
                        words = traceback.format_exception_only(type(error), error)
                        return {"compiler_error": "".join(words)}
                    bad_cells.append(f"Code cell {count} was skipped. It does not parse: {error}")
                    continue
                for statement in body:
                    code = compile(ast.Module([statement], []), name, "exec", flags, True)
                    if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                        flags |= code.co_flags & annotations.compiler_flag
                    self.statements.append((number, code))
                    place = f"{where}line {statement.lineno}"
                    defines = isinstance(statement, DEFINITIONS)
                    described.append(
                        {"place": place, "defines": defines, "is_adapters": number > 0}
                    )
        # Only now may a student's own random.py or ast.py stand in for Python's.
        import_from_beside(files[0][0], files[0][1])
        sys.argv = [files[0][0]]
        importlib.machinery.SourceFileLoader.source_to_code = self.ttt.compile_import  # type: ignore
        if skips_time or files[0][2] is not None:
            replace_jupyter()
        if skips_time:
            real_time = time.time
            time.time = lambda: real_time() + self.seconds_added
            time.sleep = lambda _seconds: None
        return {"statements": described, "bad_cells": bad_cells}

    def load(self, stand_in_names: list[str], stand_in_source: str) -> dict[str, Any]:
        """Starts again with empty modules, in which `run` then runs each statement."""
        self.modules = []
        for path in self.paths:
            folder, file = os.path.split(path)
            module = types.ModuleType(os.path.splitext(file)[0])
            module.__file__ = path
            if os.path.exists(os.path.join(folder, "__init__.py")):
                module.__package__ = os.path.basename(folder)
            known = sys.modules.get(module.__name__)
            if known is None or getattr(known, "__file__", None) == path:
                sys.modules[module.__name__] = module
            self.modules.append(module)
        if len(self.modules) > 1:
            sys.modules["student"] = self.modules[0]
        right: dict[str, Any] = {}
        exec(stand_in_source, right)  # noqa: S102
        self.stand_ins = {name: self.noting_calls(name, right[name]) for name in stand_in_names}
        return {}

    def noting_calls(self, name: str, function: Any) -> Any:
        def stand_in(*arguments: Any, **named: Any) -> Any:
            self.stand_ins_called.add(name)
            return function(*arguments, *named.values())

        return stand_in

    def run(self, number: int) -> dict[str, Any]:
        file, code = self.statements[number]
        self.typist = Typist(self.ttt, [], True)
        reply = self.watch(lambda: exec(code, vars(self.modules[file])))  # noqa: S102
        vars(self.modules[0]).update(self.stand_ins)
        return reply

    def list_functions(self) -> dict[str, Any]:
        functions = []
        for file, module in reversed(list(enumerate(self.modules))):
            for name, value in list(vars(module).items()):
                try:
                    parameters = list(inspect.signature(value).parameters.values())
                except (TypeError, ValueError):
                    continue
                parameters = [it for it in parameters if it.kind != it.VAR_KEYWORD]
                names = ["*" * (it.kind == it.VAR_POSITIONAL) + it.name for it in parameters]
                required = [it.default is it.empty for it in parameters if str(it)[0] != "*"]
                fields = {"name": name, "parameters": names, "required": sum(required)}
                functions.append({"id": f"{file} {name}", **fields})
        return {"functions": functions}

    def call(self, function_id: str, values: list[Any], typed: list[str]) -> dict[str, Any]:
        file, name = function_id.split()
        arguments = [from_json(value) for value in values]
        self.typist = Typist(self.ttt, typed, False)
        # Seconds pass between a person's moves, so a seed from the clock is random for them.
        self.seconds_added += 1 + os.urandom(1)[0]
        answer: dict[str, Any] = {}

        def call_and_describe() -> None:
            returned = getattr(self.modules[int(file)], name)(*arguments)
            answer["returned"] = as_json(returned)
            answer["shown"] = repr(returned)[:120]
            answer["type_name"] = type(returned).__name__
            # An array of numpy's is neither true nor false.
            answer["is_true"] = bool(answer["returned"] if hasattr(returned, "ndim") else returned)
            answer["arguments_after"] = [as_json(argument) for argument in arguments]

        reply = self.watch(call_and_describe)
        return {**answer, **reply}

    def watch(self, work: Callable[[], None]) -> dict[str, Any]:
        """Runs some of the student's code, and says what became of it."""
        if sys.stdin is sys.__stdin__ or sys.stdin.closed:
            keyboard = Keyboard(lambda: self.typist.next_line())
            sys.stdin = io.TextIOWrapper(io.BufferedReader(keyboard), encoding="utf-8")
        if getattr(sys.stdout, "closed", False):
            sys.stdout = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
        self.stand_ins_called.clear()
        reply: dict[str, Any] = {}
        began = time.perf_counter()
        try:
            work()
            if not getattr(sys.stdout, "closed", True):
                sys.stdout.flush()
        except BaseException as error:  # noqa: BLE001
            reply["exception"] = describe(error)
        reply["seconds"] = time.perf_counter() - began
        reply["lines_read"] = self.typist.reads
        reply["asked_again"] = 0 < len(self.typist.lines) < self.typist.reads
        reply["closed_input"] = getattr(sys.stdin, "closed", False)
        reply["stand_ins_called"] = sorted(self.stand_ins_called)
        return reply


def main() -> None:
    ttt = Ttt(sys.argv[1])
    runner = Runner(ttt)
    if IS_CONFINED:
        ttt.pass_signals_on()
    for line in ttt.requests:
        method, *arguments = json.loads(line)
        ttt.reply(getattr(runner, method)(*arguments))
    os._exit(0)


# On Windows and macOS, multiprocessing imports this file again.
if __name__ == "__main__":
    main()
