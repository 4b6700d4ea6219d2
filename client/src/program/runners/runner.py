"""Lets ttt call a CS50-style minimax(board). Arguments: MARKER probe|serve FILE.

Every line for ttt starts with MARKER. The student's own printing goes to standard error.
"""

import sys

# Until the file is loaded, a student's own random.py or ast.py must not stand in for Python's.
sys.path[:] = [folder for folder in sys.path if folder]

import ast
import operator
import os
import traceback
import types
from typing import Any, NoReturn

MARKER, MODE, PATH = sys.argv[1:]
QUESTIONS = os.fdopen(os.dup(0))
REPLIES = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
KEYBOARD_HINT = "\nNothing can be read from the keyboard here: use the board that is passed in."


def reply(kind: str, text: str = "") -> None:
    folded = "\x1f".join(text.splitlines())
    print(f"\n{MARKER} {kind} {folded}", file=REPLIES, flush=True)


def give_up(why: str) -> NoReturn:
    reply("fatal", why)
    os._exit(1)


def describe(error: BaseException) -> str:
    """The trace without the adapter's own frame, and without the bulk of a deep recursion."""
    frames = traceback.format_tb(error.__traceback__)[1:][-8:]
    summary = "".join(traceback.format_exception_only(type(error), error)).rstrip()
    hint = KEYBOARD_HINT if isinstance(error, EOFError) else ""
    return f"{summary[:2000]}\n{''.join(frames).rstrip()}{hint}"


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


def load(code: types.CodeType) -> Any:
    name = os.path.splitext(os.path.basename(PATH))[0]
    module = types.ModuleType(name)
    module.__file__ = PATH
    sys.modules.setdefault(name, module)
    sys.path.insert(0, os.path.dirname(PATH))
    sys.argv = [PATH]
    try:
        exec(code, module.__dict__)  # noqa: S102
    except BaseException as error:  # noqa: BLE001
        # A game of the student's own at the foot of the file ends when it finds no keyboard.
        if not (isinstance(error, (EOFError, SystemExit)) and hasattr(module, "minimax")):
            give_up(f"{PATH} failed while it was being loaded: {describe(error)}")
    if not hasattr(module, "minimax"):
        give_up(f"{PATH} has no function minimax(board); add one")
    return module.minimax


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


def main() -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        with open(PATH, "rb") as file:
            data = file.read()
        source = data.decode("utf-16") if data[:2] in (b"\xff\xfe", b"\xfe\xff") else data
        tree = ast.parse(source, PATH)
        code = compile(tree, PATH, "exec")
    except (SyntaxError, ValueError) as error:
        words = "".join(traceback.format_exception_only(type(error), error))
        give_up(f"{PATH} does not compile; mend it and try again\n{words}")
    if MODE == "probe":
        return reply("ready", f"{'function' if has_minimax(tree) else 'program'} {sys.executable}")
    minimax = load(code)
    reply("ready")
    for question in QUESTIONS:
        answer(minimax, question.split()[0])


main()
