"""Half-precision arithmetic for training, on processors where it is the faster."""

import torch


def fast_arithmetic(device: torch.device) -> torch.autocast:
    """bfloat16 on a CPU that has instructions for it; elsewhere no change."""
    native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return torch.autocast("cpu", torch.bfloat16, enabled=device.type == "cpu" and native)
