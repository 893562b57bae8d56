"""ONNX Runtime, as the labeller and the encoder both need it."""

import os
from pathlib import Path
from typing import Any


def session(network: Path | bytes) -> Any:
    """A session that runs on its caller's thread, so that the cores cannot change a result."""
    # ONNX Runtime reports to its maker from the moment it is imported, unless this is set.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
