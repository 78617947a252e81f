"""OpenVINO loads its devices and its readers of model files by name, so no import or link leads to them."""

from PyInstaller.utils.hooks import collect_dynamic_libs

binaries = collect_dynamic_libs("openvino", search_patterns=["*.dll", "*.dylib", "lib*.so*"])
