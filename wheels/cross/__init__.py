"""Building for another platform on Debian x86-64, and testing the wheel there under an emulator."""
