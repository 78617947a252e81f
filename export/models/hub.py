"""Published models. Each is named by a folder, or by its name on the Hugging Face Hub."""

from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

WEIGHTS_FILE = "model.safetensors"


def find_file(name: str, file: str) -> Path:
    return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))


def read_weights(name: str, prefix: str = "") -> dict[str, Tensor]:
    """Without the `prefix` that a model with a head gives their names."""
    return {key.removeprefix(prefix): value.float() for key, value in load_file(find_file(name, WEIGHTS_FILE)).items()}
