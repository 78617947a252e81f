"""Everything that edgelayout raises about a file or a model."""


class EdgeLayoutError(Exception):
    """The base of this package's errors."""


class ModelError(EdgeLayoutError):
    """The model, runtime or device that was asked for cannot be used."""


class MissingExtraError(EdgeLayoutError, ImportError):
    """A feature needs a package that the base install leaves out."""


class CancelledError(EdgeLayoutError):
    """The analysis stopped because the `cancel` event was set."""


class PageRangeError(EdgeLayoutError, IndexError):
    """The file has no such page."""


class PdfError(EdgeLayoutError):
    """The file cannot be analysed."""


class PasswordError(PdfError):
    """The file is encrypted, and the password is missing or wrong."""


class NotPdfError(PdfError):
    """The file is empty, or is not a PDF, PNG, JPEG or TIFF."""


class DamagedPdfError(PdfError):
    """The file is a PDF, but cut short or broken beyond repair."""


class LimitError(PdfError):
    """The file or a page is too large or complex to read safely."""
