"""Where training runs: on a GPU in bfloat16 if there is one."""

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HALF = torch.bfloat16 if DEVICE == "cuda" else torch.float32

# cuDNN's attention plans anew for each shape, and these jobs have hundreds.
torch.backends.cuda.enable_cudnn_sdp(False)
torch.set_float32_matmul_precision("high" if DEVICE == "cuda" else "highest")
