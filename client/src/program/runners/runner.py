"""Lets ttt call a CS50-style minimax(board). Arguments: PREFIX FILE [ADAPTER].

Every line for ttt starts with PREFIX. The student's own printing goes to standard error.
"""

import ast
import importlib.machinery
import importlib.util
import io
import operator
import os
import re
import sys
import traceback
import types

# Python 3.8 cannot give arguments to the Callable of collections.abc.
from typing import Any, Callable, NoReturn  # noqa: UP035

PREFIX, PATH, *ADAPTER = sys.argv[1:]
QUESTIONS = os.fdopen(os.dup(0))
REPLIES = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
KEYBOARD_HINT = "\nNothing can be read from the keyboard here: use the board that is passed in."
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
READS_BEFORE_GIVING_UP = 3


def reply(kind: str, text: str = "") -> None:
    one_line = "\x1f".join(text.splitlines())
    print(f"\n{PREFIX} {kind} {one_line}", file=REPLIES, flush=True)


def give_up(why: str, kind: str = "fatal") -> NoReturn:
    reply(kind, why)
    os._exit(1)


def describe(error: BaseException) -> str:
    """The trace without this file's frames, and without the bulk of a deep recursion."""
    frames = [it for it in traceback.extract_tb(error.__traceback__) if it.filename != __file__]
    summary = "".join(traceback.format_exception_only(type(error), error)).rstrip()
    hint = KEYBOARD_HINT if isinstance(error, EOFError) else ""
    return f"{summary[:2000]}\n{''.join(traceback.format_list(frames[-8:])).rstrip()}{hint}"


def read(path: str) -> str:
    """Editors on Windows add a byte-order mark, or save in UTF-16 or a Western code page."""
    with open(path, "rb") as file:
        data = file.read()
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16")
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, UnicodeDecodeError):
        return data.decode("cp1252", errors="replace")


def compile_neighbour(_loader: object, _data: bytes, path: str, *_: Any, **__: Any) -> Any:
    return compile(read(path), path, "exec", dont_inherit=True)


def parse(path: str) -> ast.Module:
    try:
        tree = ast.parse(read(path), path)
        compile(tree, path, "exec")
    except (SyntaxError, ValueError) as error:
        words = "".join(traceback.format_exception_only(type(error), error))
        give_up(f"{os.path.basename(path)} does not compile; fix it and try again\n{words}")
    return tree


def has_minimax(tree: ast.Module) -> bool:
    """Whether there is a minimax that takes just a board. Running the file to see could hang."""
    for node in reversed(tree.body):
        if isinstance(node, ast.FunctionDef) and node.name == "minimax":
            named = len(node.args.posonlyargs + node.args.args)
            return named >= 1 >= named - len(node.args.defaults)
    words = {getattr(node, field, None) for node in ast.walk(tree) for field in ("id", "attr")}
    imported = {node.asname or node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    # It may be imported or assigned, but a file that reads its input is a program.
    return "minimax" in words | imported and not words & {"input", "stdin"}


def prints_a_move(tree: ast.Module) -> bool:
    """Whether the file, or a neighbour that it imports, has text that starts an answer."""
    texts = [read(PATH)]
    for node in ast.walk(tree):
        name = node.module if isinstance(node, ast.ImportFrom) else getattr(node, "name", None)
        neighbour = os.path.join(os.path.dirname(PATH), f"{name}.py")
        if isinstance(node, (ast.alias, ast.ImportFrom)) and os.path.isfile(neighbour):
            texts.append(read(neighbour))
    return any(re.search(r"""(?<!input\()["']move(["']| ["'{%\d])""", text) for text in texts)


def no_function(path: str, tree: ast.Module) -> str:
    """Says what is missing, and names the functions that come closest."""
    near = [
        f"{node.name}({', '.join(argument.arg for argument in node.args.args)})"
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        and re.search("min|max|move|best|comp|^ai|_ai", node.name, re.IGNORECASE)
    ]
    found = f", but it has {' and '.join(near[:3])}" if near else ""
    return (
        f"{os.path.basename(path)} has no function minimax(board){found}; "
        "add minimax(board), or fit your own function to it with --adapter"
    )


class NoKeyboard(io.StringIO):
    """A student's own game at the end of their file ends when it finds no keyboard."""

    def __init__(self, go_on: Callable[[], None]) -> None:
        super().__init__()
        self.reads = 0
        self.go_on = go_on

    def readline(self, _size: int = -1) -> str:  # type: ignore[override]
        self.reads += 1
        # A game that catches every error would ask for ever, so we go on from inside its question.
        if self.reads == READS_BEFORE_GIVING_UP:
            self.go_on()
        return ""


def load(path: str, name: str, tree: ast.Module, then: Callable[[types.ModuleType], None]) -> None:
    """Runs the file, and calls `then`, which never returns."""
    module = types.ModuleType(name)
    module.__file__ = path
    sys.modules.setdefault(name, module)
    line = 0

    def run(statements: "list[ast.stmt]") -> None:
        exec(compile(ast.Module(statements, []), path, "exec"), module.__dict__)  # noqa: S102

    def define_the_rest() -> None:
        sys.stdin = io.StringIO()
        for statement in tree.body:
            if statement.lineno > line and isinstance(statement, DEFINITIONS):
                run([statement])
        then(module)

    # Each statement is run alone, so that we know where a game of the student's own began.
    future = [
        it for it in tree.body if isinstance(it, ast.ImportFrom) and it.module == "__future__"
    ]
    sys.stdin = NoKeyboard(define_the_rest)
    try:
        try:
            for statement in tree.body:
                line = statement.lineno
                run([*future, statement])
        except (EOFError, SystemExit):
            pass
        define_the_rest()
    except BaseException as error:  # noqa: BLE001
        give_up(f"{os.path.basename(path)} failed while it was being loaded: {describe(error)}")


def answer(minimax: Any, cells: str) -> None:
    size = round(len(cells) ** 0.5)
    marks = [None if cell == "." else cell for cell in cells]
    try:
        move = minimax([marks[start : start + size] for start in range(0, len(marks), size)])
    except BaseException as error:  # noqa: BLE001
        return reply("failed", describe(error))
    try:
        row, column = map(operator.index, move)
    except (TypeError, ValueError):
        return reply("illegal", f"minimax returned {move!r:.80}, not (row, column)")
    return reply("move", f"{row:d} {column:d}")


def serve(module: types.ModuleType) -> None:
    if not hasattr(module, "minimax"):
        path = str(module.__file__)
        give_up(no_function(path, parse(path)), "missing")
    reply("ready")
    for question in QUESTIONS:
        answer(module.minimax, question.split()[0])
    os._exit(0)


def serve_through_adapter(student: types.ModuleType) -> None:
    sys.modules["student"] = student
    load(ADAPTER[0], "ttt_adapter", parse(ADAPTER[0]), serve)


def main() -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tree = parse(PATH)
    if not ADAPTER and not has_minimax(tree):
        return reply("ready", "program " + ("" if prints_a_move(tree) else no_function(PATH, tree)))
    # Only now may a student's own random.py or ast.py stand in for Python's.
    sys.path[0] = os.path.dirname(PATH)
    sys.argv = [PATH]
    importlib.machinery.SourceFileLoader.source_to_code = compile_neighbour  # type: ignore
    name = os.path.splitext(os.path.basename(PATH))[0]
    return load(PATH, name, tree, serve_through_adapter if ADAPTER else serve)


main()
