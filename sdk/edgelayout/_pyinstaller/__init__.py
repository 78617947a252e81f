"""Hooks that PyInstaller finds by an entry point. They run when an app is frozen, and are not part of it."""

from pathlib import Path


def get_hook_dirs() -> list[str]:
    return [str(Path(__file__).parent)]
