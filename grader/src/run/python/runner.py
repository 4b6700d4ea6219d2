"""Loads a student's file, lists its functions, and calls one. It knows nothing of the game.

Each request is a line of JSON, as in request.rs. Its verb names a method of Runner. Each reply is a
line that starts with the word given as the argument, so that it cannot be confused with what the
student prints.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import importlib.machinery
import importlib.util
import inspect
import io
import itertools
import json
import linecache
import numbers
import operator
import os
import re
import sys
import threading
import time
import traceback
import types

# Python 3.8 cannot give arguments to the Callable of collections.abc.
from typing import Any, Callable  # noqa: UP035

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, *IMPORTS)
VERBS = ["open", "load", "run", "list_functions", "prepare", "call", "values_passed_in_a_loop"]
# IPython has commands such as %time, !ls, a, b = !ls and len?, which are not Python. A backslash
# carries one on to the next line.
IPYTHON_COMMAND = r"(?m)^([ \t]*)((\w[\w., ]*= *)?[%!](.*\\\n)*.*|\?.*|[\w.]+\?+ *)$"
# %time runs the rest of its line.
TIMED_STATEMENT = r"(?m)^([ \t]*(\w[\w., ]*= *)?)%time +(?=[^-\s])"
READS_BEFORE_GIVING_UP = 3
MAX_ITEMS = 100
MAX_LETTERS = 2000
VERSION = f"Python {sys.version_info[0]}.{sys.version_info[1]}"
IS_CONFINED = "TTT_CONFINED" in os.environ


class Ttt:
    """The two pipes to ttt. The student's code gets other streams."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        # The time that ttt takes to answer is not the student's.
        self.seconds_waited = 0.0
        self.encoder = json.JSONEncoder(ensure_ascii=False)
        self.requests = os.fdopen(os.dup(0), encoding="utf-8")
        self.replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        # With everything in one pipe, ttt can tell which call printed what.
        os.dup2(1, 2)

    def reply(self, fields: dict[str, Any]) -> None:
        self.replies.write(f"\n{self.prefix} {self.encoder.encode(fields)}\n")
        self.replies.flush()

    def ask(self, question: str, **fields: Any) -> Any:
        began = time.perf_counter()
        self.reply({"question": question, **fields})
        line = self.requests.readline()
        self.seconds_waited += time.perf_counter() - began
        return json.loads(line)["answer"]

    def compile_import(self, data: bytes, path: str, *_: Any, **__: Any) -> Any:
        """Editors on Windows save in encodings that Python refuses. ttt can read them."""
        try:
            text = importlib.util.decode_source(data)
        except (SyntaxError, UnicodeDecodeError):
            text = self.ask("decode", bytes=list(data))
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
                was_sent = self.ask("signal", process=process, signal=signal)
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
    if value is None or value is True or value is False:
        return value
    if isinstance(value, str):
        return str.__str__(value)[:MAX_LETTERS]
    if hasattr(value, "dtype") and str(value.dtype) == "bool" and value.ndim == 0:
        # numpy has a True and a False of its own.
        return bool(value)
    if hasattr(value, "__iter__") and depth < 3:
        items = list(itertools.islice(value, MAX_ITEMS))
        written = [as_json(item, depth + 1) for item in items]
        if items and isinstance(items[0], list):
            # A row that is met a second time is written as true, because changing one changes both.
            places = [id(item) for item in items]
            return [places.index(id(row)) < at or written[at] for at, row in enumerate(items)]
        return written
    if hasattr(value, "__index__") and abs(value) < 2**62:
        return operator.index(value)
    if isinstance(value, float) and abs(value) < 2**62:
        return value
    if isinstance(value, numbers.Real) and abs(float(value)) < 2**62:
        # Such a number, as numpy's float32, may have fewer digits than a float.
        return {"float": float(value)}
    return {"type": type(value).__name__}


class ListOrSet(list):  # type: ignore[type-arg]
    """What a stand-in gives for several things. The student's other code may expect either."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (list, set)) and set(self) == set(other)


def from_json(value: Any) -> Any:
    if isinstance(value, list):
        return [from_json(item) for item in value]
    if not isinstance(value, dict):
        return value
    return tuple(value["tuple"]) if "tuple" in value else ListOrSet(from_json(value["set"]))


def copy_into(target: Any, contents: list[Any]) -> None:
    for at, item in enumerate(contents):
        if isinstance(item, list):
            copy_into(target[at], item)
        else:
            target[at] = item


def describe(error: BaseException) -> list[str]:
    """Its kind, and a trace without this file's frames or the bulk of a deep recursion."""
    all_frames = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in all_frames if frame.filename != __file__]
    summary = "".join(traceback.format_exception_only(type(error), error)).rstrip()
    trace = "".join(traceback.format_list(frames[-8:])).rstrip()
    return [type(error).__name__, f"{summary[:2000]}\n{trace}"]


def is_from_a_failed_import(error: BaseException, own_files: list[str]) -> bool:
    """Whether a module is missing, or one that is not the student's has failed as it loaded."""
    own_folders = tuple(os.path.join(os.path.dirname(path), "") for path in own_files)
    if isinstance(error, ImportError):
        return not (error.path or "").startswith(own_folders)
    frames = traceback.extract_tb(error.__traceback__)
    loading = [frame.filename for frame in frames if frame.name == "<module>"]
    return any(os.path.isabs(path) and not path.startswith(own_folders) for path in loading)


def parse(text: str, name: str, flags: int) -> list[ast.stmt]:
    # A trace shows these lines, which may be in no file that Python can read.
    linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    tree = compile(text, name, "exec", flags | ast.PyCF_ONLY_AST, True)
    compile(tree, name, "exec", flags, True)
    statements: list[ast.stmt] = tree.body
    return statements


def parse_cell(text: str, name: str, flags: int) -> list[ast.stmt]:
    try:
        return parse(text, name, flags)
    except SyntaxError:
        text = re.sub(TIMED_STATEMENT, r"\1", text)
        return parse(re.sub(IPYTHON_COMMAND, do_nothing_instead, text), name, flags)


def do_nothing_instead(command: re.Match[str]) -> str:
    """No line moves."""
    return command[1] + "pass" + "\n" * command[0].count("\n")


def execute(code: types.CodeType, variables: dict[str, Any]) -> None:
    """A notebook's statement may await something, and then gives a coroutine to run."""
    coroutine = eval(code, variables)
    if coroutine is not None:
        importlib.import_module("asyncio").run(coroutine)


def in_order(hook: Any, function: Any, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
    """A call's arguments, with each named one in its parameter's place. None if they do not fit."""
    if not named:
        return list(arguments)
    described = describe_function(function, "", "") or hook
    names = described["parameters"][len(arguments) :][: len(named)]
    if set(names) != set(named):
        return None
    return [*arguments, *[named[name] for name in names]]


def describe_function(function: Any, name: str, function_id: str) -> dict[str, Any] | None:
    # From Python 3.14 on, an annotation may name what does not exist. Format 4 leaves it as text.
    options: Any = {"annotation_format": 4} if sys.version_info >= (3, 14) else {}
    try:
        parameters = inspect.signature(function, **options).parameters.values()
    except (TypeError, ValueError):
        return None
    names = []
    required = 0
    for parameter in parameters:
        if parameter.kind == parameter.VAR_POSITIONAL:
            names.append("*" + parameter.name)
        elif parameter.kind != parameter.VAR_KEYWORD:
            names.append(parameter.name)
            required += parameter.default is parameter.empty
    return {"id": function_id, "name": name, "parameters": names, "required": required}


def nodes_in(statements: list[Any]) -> list[ast.AST]:
    """All that they hold, apart from what is inside a function or a class."""
    nodes: list[ast.AST] = []
    for node in statements:
        if not isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            nodes += [node, *nodes_in(list(ast.iter_child_nodes(node)))]
    return nodes


def names_passed_in_a_loop(statements: list[ast.stmt], functions: dict[str, int]) -> set[str]:
    loops = [node for node in nodes_in(statements) if isinstance(node, (ast.While, ast.For))]
    names: set[str] = set()
    for node in nodes_in(loops):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in functions:
            position = functions[getattr(node.func, "id", "")]
            names.update(getattr(argument, "id", "") for argument in node.args[position:][:1])
    return names


def statements_that_set(name: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """The last assignment to this name, and the later ones to its items."""
    found: list[ast.stmt] = []
    for node in nodes_in(statements):
        if not isinstance(node, (ast.Assign, ast.AnnAssign)):
            continue
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if getattr(target, "id", None) == name:
            found = [node]
        elif isinstance(target, ast.Subscript) and getattr(target.value, "id", None) == name:
            is_beside_it = found and found[-1].end_lineno in range(node.lineno - 2, node.lineno + 1)
            if is_beside_it and node.col_offset == found[0].col_offset:
                found.append(node)
    return found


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


def skip_pauses() -> None:
    """Any other thread still pauses. Without its pause it could flood the output."""
    real_sleep = time.sleep

    def sleep(seconds: Any) -> None:
        if threading.current_thread() is not threading.main_thread():
            real_sleep(seconds)

    time.sleep = sleep


class Runner:
    def __init__(self, ttt: Ttt) -> None:
        self.ttt = ttt
        self.typist = Typist(ttt, [], False)
        self.paths: list[str] = []
        # Each statement has the number of its file: the student's is 0, and an adapter 1.
        self.statements: list[tuple[int, types.CodeType]] = []
        self.modules: list[types.ModuleType] = []
        self.syntax: list[ast.stmt] = []
        self.process = os.getpid()
        self.recipe: Any = None
        self.object: Any = None
        self.replaced: list[Any] = []
        self.answers: dict[str, Any] = {}
        self.stand_ins_called: set[str] = set()
        self.seconds_added = 0

    def open(self, files: list[Any], folder: str, is_marking: bool) -> dict[str, Any]:
        """Compiles each statement alone, so that ttt can leave out one that fails."""
        described = []
        bad_cells = []
        for number, file in enumerate(files):
            path, text, cells = file["path"], file["text"], file["cells"]
            self.paths.append(path)
            prepare_for_multiprocessing(text)
            flags = 0 if cells is None else ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            for count, cell in enumerate([text] if cells is None else cells, 1):
                where = "" if cells is None else f"code cell {count}, "
                name = path if cells is None else f"{path}, code cell {count}"
                try:
                    body = (parse if cells is None else parse_cell)(cell, name, flags)
                except (SyntaxError, ValueError, RecursionError) as error:
                    if cells is None:
                        words = traceback.format_exception_only(type(error), error)
                        return {"version": VERSION, "compiler_error": "".join(words)}
                    why = f"Code cell {count} was skipped. It does not parse in {VERSION}: {error}"
                    bad_cells.append({"code": cell, "why": why})
                    continue
                if number == 0:
                    self.syntax += body
                for statement in body:
                    code = compile(ast.Module([statement], []), name, "exec", flags, True)
                    if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                        flags |= code.co_flags & annotations.compiler_flag
                    self.statements.append((number, code))
                    nodes = nodes_in([statement])
                    described.append(
                        {
                            "place": f"{where}line {statement.lineno}",
                            "defines": isinstance(statement, DEFINITIONS),
                            "imports": any(isinstance(node, IMPORTS) for node in nodes),
                            "is_adapters": number > 0,
                        }
                    )
        # Only now may a student's own random.py or ast.py stand in for Python's.
        import_from_beside(files[0]["path"], files[0]["text"])
        sys.argv = [files[0]["path"]]
        importlib.machinery.SourceFileLoader.source_to_code = self.ttt.compile_import  # type: ignore
        if is_marking or files[0]["cells"] is not None:
            replace_jupyter()
        if files[0]["cells"] is not None:
            vars(builtins)["display"] = print
        if is_marking:
            real_time = time.time
            time.time = lambda: real_time() + self.seconds_added
            skip_pauses()
        return {"statements": described, "bad_cells": bad_cells}

    def load(self, replaced: list[Any]) -> dict[str, Any]:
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
        self.replaced = replaced
        self.answers = {}
        return {}

    def run(self, number: int) -> dict[str, Any]:
        file, code = self.statements[number]
        self.typist = Typist(self.ttt, [], True)
        reply = self.watch(lambda: execute(code, vars(self.modules[file])))
        for hook in self.replaced:
            name = hook["name"]
            classes = self.own_classes(0).values()
            owners: list[Any] = [kind for kind in classes if name in vars(kind)]
            for owner in owners or [self.modules[0]]:
                function = vars(owner).get(name)
                if not hasattr(function, "is_hooked"):
                    setattr(owner, name, self.hooked(hook, function))
        return reply

    def hooked(self, hook: Any, own_function: Any) -> Any:
        """A function that gives ttt's answer where there is one, and otherwise the student's."""
        name = hook["name"]

        def stand_in(*arguments: Any, **named: Any) -> Any:
            values = in_order(hook, own_function, arguments, named)
            answer = None if values is None else self.right_answer(name, values)
            if answer is None and own_function is None:
                raise NameError(f"name '{name}' is not defined")
            if answer is None:
                return own_function(*arguments, **named)
            self.stand_ins_called.add(name)
            if answer["changes"]:
                position, contents = answer["changes"]
                copy_into(values[position], contents)
            return from_json(answer["returns"])

        vars(stand_in)["is_hooked"] = True
        return stand_in

    def right_answer(self, name: str, arguments: list[Any]) -> Any:
        if self.recipe:
            arguments = [self.contents_of(argument) for argument in arguments]
        key = f"{name}{arguments}"
        if key not in self.answers:
            # Only one thread may use the pipes.
            is_main_thread = threading.current_thread() is threading.main_thread()
            if not is_main_thread or os.getpid() != self.process:
                return None
            values = [as_json(value) for value in arguments]
            self.answers[key] = self.ttt.ask("stand_in", name=name, arguments=values)
        return self.answers[key]

    def own_classes(self, file: int) -> dict[str, type]:
        """The classes that the file has, also those that it imports from beside it."""
        folder = os.path.dirname(self.paths[0])
        classes = {}
        for name, value in vars(self.modules[file]).items():
            if isinstance(value, type):
                path = getattr(sys.modules.get(value.__module__), "__file__", None) or ""
                if value.__module__ == self.modules[file].__name__ or path.startswith(folder):
                    classes[name] = value
        return classes

    def list_functions(self) -> dict[str, Any]:
        functions = []
        for file, module in reversed(list(enumerate(self.modules))):
            for name, value in list(vars(module).items()):
                functions.append(describe_function(value, name, f"{file} {name}"))
            for class_name, kind in self.own_classes(file).items():
                for name, method in inspect.getmembers(kind, inspect.isfunction):
                    bound = types.MethodType(method, kind)
                    described = describe_function(bound, name, f"method {name}")
                    functions.append(described and {**described, "method_of": class_name})
        return {"functions": [function for function in functions if function]}

    def values_passed_in_a_loop(self, functions: dict[str, int], builders: list[str]) -> Any:
        bodies = [self.syntax]
        for node in self.syntax:
            if isinstance(node, ast.FunctionDef) and node.name not in functions:
                bodies.append(node.body)
        values = []

        def evaluate(name: str, statements: list[ast.stmt]) -> None:
            variables = dict(vars(self.modules[0]))
            exec(compile(ast.Module(statements, []), "", "exec"), variables)  # noqa: S102
            values.append(as_json(variables[name]))

        self.typist = Typist(self.ttt, [], True)
        for body in bodies:
            for name in sorted(names_passed_in_a_loop(body, functions)):
                setting = statements_that_set(name, body) or statements_that_set(name, self.syntax)
                used = {getattr(node, "id", None) for node in nodes_in(setting)}
                if setting and used.isdisjoint(builders):
                    self.watch(functools.partial(evaluate, name, setting))
        return {"arguments_after": values}

    def arguments_from(self, values: list[Any]) -> list[Any]:
        return [self.object if value == {"object": True} else from_json(value) for value in values]

    def invoke(self, function_id: str, arguments: list[Any]) -> Any:
        file, name = function_id.split()
        owner = self.object if file == "method" else self.modules[int(file)]
        return getattr(owner, name)(*arguments)

    def follow(self, steps: list[Any]) -> list[Any]:
        """What the steps print is not what the function that is being tested prints."""
        with contextlib.redirect_stdout(io.StringIO()):
            return [self.invoke(function, self.arguments_from(given)) for function, given in steps]

    def contents_of(self, value: Any) -> Any:
        """An object of the recipe's class is told by what its reads return."""
        if not self.recipe or type(value) is not type(self.object):
            return value
        if not self.recipe["reads"]:
            return self.recipe["contents"]
        made = self.object
        self.object = value
        try:
            return self.follow(self.recipe["reads"])
        finally:
            self.object = made

    def prepare(self, function: str) -> dict[str, Any]:
        """Loading the file has done all that a function needs."""
        return {}

    def call(self, function: str, arguments: list[Any], typed: list[str], recipe: Any) -> Any:
        self.recipe = recipe
        self.typist = Typist(self.ttt, typed, False)
        # Seconds pass between a person's moves, so a seed from the clock is random for them.
        self.seconds_added += 1 + os.urandom(1)[0]
        answer: dict[str, Any] = {}

        def call_and_describe() -> None:
            if recipe:
                [self.object] = self.follow(recipe["steps"][:1])
                self.follow(recipe["steps"][1:])
                answer["object_before"] = as_json(self.contents_of(self.object))
            values = self.arguments_from(arguments)
            returned = self.invoke(function, values)
            answer["returned"] = as_json(self.contents_of(returned))
            answer["shown"] = repr(returned)[:120]
            answer["type_name"] = type(returned).__name__
            # An array of numpy's is neither true nor false.
            answer["is_true"] = bool(answer["returned"] if hasattr(returned, "ndim") else returned)
            if recipe:
                answer["object_after"] = as_json(self.contents_of(self.object))
            else:
                answer["arguments_after"] = [as_json(value) for value in values]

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
        self.ttt.seconds_waited = 0
        reply: dict[str, Any] = {}
        began = time.perf_counter()
        try:
            work()
            if not getattr(sys.stdout, "closed", True):
                sys.stdout.flush()
        except BaseException as error:  # noqa: BLE001
            reply["exception"] = describe(error)
            reply["failed_import"] = is_from_a_failed_import(error, self.paths)
        reply["seconds"] = time.perf_counter() - began - self.ttt.seconds_waited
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
        request = json.loads(line)
        verb = request.pop("verb")
        if verb not in VERBS:
            raise ValueError(f"there is no request {verb}")
        ttt.reply(getattr(runner, verb)(**request))
    os._exit(0)


# On Windows and macOS, multiprocessing imports this file again.
if __name__ == "__main__":
    main()
