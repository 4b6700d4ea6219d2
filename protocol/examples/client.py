"""Plays one random game against a ttt server's AI: client.py [tls://]HOST [PORT [NAME]].

It follows docs/protocol.md, and uses only the standard library. For TLS it trusts the system's
authorities, or the one in the file that the variable SSL_CERT_FILE names.
"""

import io
import os
import random
import socket
import ssl
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlsplit

T = TypeVar("T")

GREETING = b"ttt:\x00\x01\r\n"
PONG, JOIN, MOVE, QUIT = 0, 1, 2, 5
PING, MATCH, REFUSED, GOODBYE = 0, 3, 4, 6
NO = NONE = b"\x00"
YES = b"\x01"
VS_AI, RANDOM_LEVEL = b"\x02", b"\x00"
KIND_AI, REASON_FULL = 3, 1
WIDTHS = {251: 2, 252: 4, 253: 8}


def number(value: int) -> bytes:
    if value < 251:
        return bytes([value])
    marker = next(marker for marker, width in WIDTHS.items() if value < 256**width)
    return bytes([marker]) + value.to_bytes(WIDTHS[marker], "little")


def text(value: str) -> bytes:
    return number(len(value.encode())) + value.encode()


class Reader(io.BytesIO):
    def byte(self) -> int:
        return self.read(1)[0]

    def number(self) -> int:
        first = self.byte()
        return int.from_bytes(self.read(WIDTHS[first]), "little") if first in WIDTHS else first

    def text(self) -> str:
        return self.read(self.number()).decode()

    def optional(self, read: Callable[[], T]) -> T | None:
        return read() if self.byte() else None


@dataclass
class Snapshot:
    id: int
    my_turn: bool
    size: int
    marks: dict[tuple[int, int], str]
    result: str | None


def read_snapshot(body: Reader) -> Snapshot:
    match_id, you = body.number(), body.optional(body.byte)
    for _seat in "XO":
        body.text()  # name
        if body.byte() == KIND_AI:
            body.byte()  # level
        body.number()  # wins
        body.optional(body.number)  # held_ms
    body.number()  # ties
    size, _win, first, ply = body.byte(), body.byte(), body.byte(), body.number()
    marks = {(body.byte(), body.byte()): "XO"[(first + n) % 2] for n in range(ply)}
    result = None
    if body.byte():
        winner, reason = body.optional(body.byte), body.byte()
        result = "XO"[winner] if winner is not None else "tie" if reason == REASON_FULL else "none"
    return Snapshot(match_id, (first + ply) % 2 == you, size, marks, result)


def play(link: socket.socket, name: str) -> str:
    incoming = link.makefile("rb")

    def send(variant: int, fields: bytes = b"") -> None:
        link.sendall((1 + len(fields)).to_bytes(4, "big") + bytes([variant]) + fields)

    link.sendall(GREETING)
    if incoming.read(len(GREETING)) != GREETING:
        sys.exit("error: that is not a ttt server of version 1")
    # name, renumber, key, password, program, redial, last_match; then the request.
    player = text(name) + YES + os.urandom(16) + NONE + YES + NO + NONE
    send(JOIN, player + VS_AI + NONE + NONE + NONE + RANDOM_LEVEL)
    while header := incoming.read(4):
        body = Reader(incoming.read(int.from_bytes(header, "big")))
        variant = body.byte()
        if variant == PING:
            send(PONG)
        elif variant in (REFUSED, GOODBYE):
            if variant == GOODBYE:
                body.byte()  # redial
            sys.exit(f"error: {body.text()}")
        elif variant == MATCH:
            match = read_snapshot(body)
            rows = [[(row, column) for column in range(match.size)] for row in range(match.size)]
            for row in rows:
                print(*(match.marks.get(square, ".") for square in row))
            print()
            if match.result:
                send(QUIT)
                return match.result
            if match.my_turn:
                square = random.choice([at for row in rows for at in row if at not in match.marks])
                send(MOVE, number(match.id) + bytes([len(match.marks), *square]))
    sys.exit("error: the server closed the connection")


def main(host: str = "localhost", port: str = "7333", name: str = "python") -> None:
    url = urlsplit(host)
    has_tls = url.scheme == "tls"
    if has_tls:
        host, port = url.hostname or "", str(url.port or port)
    link = socket.create_connection((host, int(port)), timeout=15)
    if has_tls:
        link = ssl.create_default_context().wrap_socket(link, server_hostname=host)
    with link:
        print("Result:", play(link, name))


if __name__ == "__main__":
    main(*sys.argv[1:])
