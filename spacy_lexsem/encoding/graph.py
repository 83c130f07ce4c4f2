"""An exported network: its files, and the ONNX Runtime session over them."""

import os
from functools import cached_property
from typing import Any

import numpy as np
import srsly
from thinc.api import Shim

GRAPH_FILE = "graph.onnx"
WEIGHTS_SUFFIX = ".weights"


class Graph(Shim):
    """The session is built on first use, so that a Graph pickles as its files alone."""

    def __init__(self, files: dict[str, bytes] | None = None) -> None:
        super().__init__(None)
        self.files = files or {}

    def run(self, **inputs: np.ndarray) -> np.ndarray:
        return self._session.run(None, inputs)[0]

    @cached_property
    def _session(self) -> Any:
        # ONNX Runtime reports to Microsoft, unless this is set before it starts.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Callers run windows side by side: that is faster than threads within one, and
        # leaves no pool of threads for a fork to lose.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # would keep a plan for each length of input
        options.log_severity_level = 3
        external = {
            name: data for name, data in self.files.items() if name.endswith(WEIGHTS_SUFFIX)
        }
        if external:
            options.add_external_initializers_from_files_in_memory(
                list(external), list(external.values()), [len(data) for data in external.values()]
            )
        return onnxruntime.InferenceSession(
            self.files[GRAPH_FILE], options, providers=["CPUExecutionProvider"]
        )

    def load(self, files: dict[str, bytes]) -> None:
        vars(self).clear()  # of whatever was built from the old files
        Graph.__init__(self, files)

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.files)

    def from_bytes(self, data: bytes) -> "Graph":
        self.load(srsly.msgpack_loads(data))  # type: ignore[arg-type]
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        """Exported networks always run on the CPU."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.files,)
