"""Put batches' results into one output. A sink lives in the main process, for a whole run."""

from typing import IO, Any, NamedTuple

from ..terminal import printable


class Sink:
    """Writes bytes between a header and a footer."""

    def __init__(
        self, stream: IO[bytes], to_terminal: bool = False, header: str = "", footer: str = ""
    ) -> None:
        self.stream, self.to_terminal = stream, to_terminal
        # The header waits for a result, so that an input that fails at once leaves none.
        self._header, self._footer = header.encode(), footer.encode()

    def put(self, result: Any) -> None:
        self.write(result)

    def finish(self) -> None:
        self.write(self._footer)

    def close(self) -> None:
        """Let go of what the sink holds, whether or not the run has finished."""

    def write(self, data: bytes) -> None:
        self.stream.write(self._header)
        self._header = b""
        if self.to_terminal:
            data = printable(data.decode().replace("\r\n", "\n")).encode()
        self.stream.write(data)


class JsonPart(NamedTuple):
    """What a part of a long record adds to its object."""

    # The object up to the value that grows, in the first part.
    opening: bytes
    items: bytes
    separator: bytes
    # Items of a second value, which are held until the first is whole.
    held: bytes = b""
    # In the last part: the rest of the object, before the held items and after them.
    closing: tuple[bytes, bytes] | None = None


class JsonSink(Sink):
    """Writes JSON Lines, or one array of the same objects."""

    def __init__(self, stream: IO[bytes], to_terminal: bool, is_array: bool) -> None:
        super().__init__(stream, to_terminal, "[\n" * is_array, "\n]\n" * is_array)
        self._is_array, self._comma = is_array, b""
        self._has_items = False
        self._held: list[bytes] = []

    def put(self, result: bytes | list[bytes | JsonPart]) -> None:
        for one in [result] if isinstance(result, bytes) else result:
            data = self._joined(one) if isinstance(one, JsonPart) else one
            if self._is_array and data:
                items = self._comma + data.removesuffix(b"\n").replace(b"\n", b",\n")
                data, self._comma = items, b",\n" * data.endswith(b"\n")
            self.write(data)

    def _joined(self, part: JsonPart) -> bytes:
        separator = part.separator * (self._has_items and bool(part.items))
        self._has_items |= bool(part.items)
        self._held += [part.held] * bool(part.held)
        data = part.opening + separator + part.items
        if part.closing:
            data += b",".join(self._held).join(part.closing)
            self._has_items, self._held = False, []
        return data
