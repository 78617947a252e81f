"""A page as it is printed, with its links, its regions and what is highlighted."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from edgelayout import Box, Label, Link, Page, Pdf, Place
from reader_parts.worker import Worker

HIGHLIGHT, BACKDROP = QColor(255, 224, 90), QColor(110, 114, 120)
HUES: dict[str, int] = {label: 360 * number // len(Label) for number, label in enumerate(Label)}
WHEEL_STEP = 120
USUAL_PAGE = QSizeF(612, 792)
# An image that would be stretched or shrunk by more than this share is drawn again.
MOST_SCALING = 0.01


class Drawn(NamedTuple):
    page: int  # its index
    image: QImage
    size: QSizeF  # in points


def draw(pdf: Pdf, index: int, pixels_per_point: float, box: Box | None = None) -> QImage:
    pixels = pdf.render(index, 72 * pixels_per_point, box)
    height, width, _ = pixels.shape
    image = QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def _rectangle(box: Box) -> QRectF:
    return QRectF(box.x0, box.y0, box.width, box.height)


class PagePane(QWidget):
    """The page is drawn and analysed on two threads, so that a scan shows before its OCR has ended."""

    clicked = Signal(float, float)  # in points on the page
    link_clicked = Signal(object)
    turned = Signal(int)  # by so many pages

    def __init__(self, pdf: Pdf) -> None:
        super().__init__()
        self.workers = self._drawer, self._analyser = Worker(), Worker()
        self.page: Page | None = None
        self.highlights: Sequence[Place] = ()
        self._pdf, self._index, self._wheel, self._shows_regions = pdf, -1, 0, False
        self._drawn = Drawn(-1, QImage(), USUAL_PAGE)
        self.setMouseTracking(True)
        self.setMinimumSize(200, 200)

    def show_page(self, index: int, highlights: Sequence[Place] = ()) -> None:
        self.highlights = highlights
        if index != self._index:
            self._index, self.page = index, None
            self._redraw()
            self._analyser.run(lambda: self._pdf[index], self._take_page)
        self.update()

    def show_regions(self, shows: bool) -> None:
        self._shows_regions = shows
        self.update()

    def _take_page(self, page: Page) -> None:
        self.page = page
        self.update()

    def _redraw(self, is_second: bool = False) -> None:
        """The page is taken to be as large as the last one, and drawn a second time if it is not."""
        index, scale = self._index, self._zoom() * self.devicePixelRatio()

        def show(image: QImage) -> None:
            self._drawn = Drawn(index, image, QSizeF(image.size()) / scale)
            self.update()
            if not is_second and abs(self._zoom() * self.devicePixelRatio() / scale - 1) > MOST_SCALING:
                self._redraw(is_second=True)

        self._drawer.run(lambda: draw(self._pdf, index, scale), show)

    def _zoom(self) -> float:
        return min(self.width() / self._drawn.size.width(), self.height() / self._drawn.size.height())

    def _corner(self) -> QPointF:
        margins = (QSizeF(self.size()) - self._drawn.size * self._zoom()) / 2
        return QPointF(round(margins.width()), round(margins.height()))

    def _on_page(self, event: QMouseEvent) -> tuple[float, float]:
        point = (event.position() - self._corner()) / self._zoom()
        return point.x(), point.y()

    def _link_at(self, event: QMouseEvent) -> Link | None:
        point = self._on_page(event)
        return next((link for link in self.page.links if link.bbox.contains(*point)), None) if self.page else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKDROP)
            if (page := self.page) and page.error:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, f"Unreadable: {page.error}")
                return
            index, image, size = self._drawn
            painter.translate(self._corner())
            painter.scale(self._zoom(), self._zoom())
            painter.drawImage(QRectF(QPointF(), size), image)
            for region in page.regions if self._shows_regions and page and page.index == index else ():
                painter.setPen(QColor.fromHsv(HUES.get(region.label, 0), 220, 190))
                painter.setBrush(QColor.fromHsv(HUES.get(region.label, 0), 220, 230, 18))
                painter.drawRect(_rectangle(region.bbox))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
            for place in self.highlights:
                if place.page == index:
                    painter.fillRect(_rectangle(place.bbox).adjusted(-1, -1, 1, 1), HIGHLIGHT)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor if self._link_at(event) else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if link := self._link_at(event):
            self.link_clicked.emit(link)
        else:
            self.clicked.emit(*self._on_page(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel -= event.angleDelta().y()
        if steps := int(self._wheel / WHEEL_STEP):
            self._wheel = 0
            self.turned.emit(steps)
