"""Put batches' results into one output. A sink lives in the main process, for a whole run."""

from typing import IO, Any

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


class JsonArraySink(Sink):
    """Makes one array of JSON Lines."""

    def __init__(self, stream: IO[bytes], to_terminal: bool) -> None:
        super().__init__(stream, to_terminal, "[", "\n]\n")
        self._separator = b"\n"

    def put(self, result: bytes) -> None:
        if result:
            self.write(self._separator + result[:-1].replace(b"\n", b",\n"))
            self._separator = b",\n"
