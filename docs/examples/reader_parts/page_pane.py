"""A page as it is printed, with its links, its regions and what is highlighted."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from edgelayout import Box, Label, Link, Page, Pdf, Place
from reader_parts.worker import Worker

HIGHLIGHT, BACKDROP = QColor(255, 224, 90), QColor(110, 114, 120)
HUES: dict[str, int] = {label: 360 * number // len(Label) for number, label in enumerate(Label)}
WHEEL_STEP = 120


def draw(pdf: Pdf, index: int, pixels_per_point: float, box: Box | None = None) -> QImage:
    pixels = pdf.render(index, 72 * pixels_per_point, box)
    height, width, _ = pixels.shape
    image = QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def _rectangle(box: Box) -> QRectF:
    return QRectF(box.x0, box.y0, box.width, box.height)


class PagePane(QWidget):
    clicked = Signal(float, float)  # in points on the page
    link_clicked = Signal(object)
    turned = Signal(int)  # by so many pages

    def __init__(self, pdf: Pdf) -> None:
        super().__init__()
        self.worker = Worker()
        self.page: Page | None = None
        self.highlights: Sequence[Place] = ()
        self._pdf, self._index, self._image, self._wheel, self._shows_regions = pdf, 0, QImage(), 0, False
        self.setMouseTracking(True)
        self.setMinimumSize(200, 200)

    def show_page(self, index: int, highlights: Sequence[Place] = ()) -> None:
        self.highlights = highlights
        if index != self._index:
            self._index = index
            self._redraw()
        self.update()

    def show_regions(self, shows: bool) -> None:
        self._shows_regions = shows
        self.update()

    def _redraw(self) -> None:
        index, shown, size = self._index, self.page, self.size() * self.devicePixelRatio()

        def analyse_and_draw() -> tuple[Page, QImage]:
            page = shown if shown and shown.index == index else self._pdf[index]
            if page.error:
                return page, QImage()
            return page, draw(self._pdf, index, min(size.width() / page.width, size.height() / page.height))

        self.worker.run(analyse_and_draw, self._show_drawn)

    def _show_drawn(self, drawn: tuple[Page, QImage]) -> None:
        self.page, self._image = drawn
        self.update()

    def _view(self, page: Page) -> tuple[QPointF, float]:
        """Where the page's corner is, and its zoom."""
        zoom = min(self.width() / (page.width or 1), self.height() / (page.height or 1))
        return QPointF(
            round((self.width() - zoom * page.width) / 2), round((self.height() - zoom * page.height) / 2)
        ), zoom

    def _on_page(self, event: QMouseEvent) -> tuple[float, float]:
        corner, zoom = self._view(self.page) if self.page else (QPointF(), 1)
        point = (event.position() - corner) / zoom
        return point.x(), point.y()

    def _link_at(self, event: QMouseEvent) -> Link | None:
        point = self._on_page(event)
        return next((link for link in self.page.links if link.bbox.contains(*point)), None) if self.page else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKDROP)
            if not (page := self.page):
                return
            if page.error:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, f"Unreadable: {page.error}")
                return
            corner, zoom = self._view(page)
            painter.translate(corner)
            painter.scale(zoom, zoom)
            painter.drawImage(QRectF(0, 0, page.width, page.height), self._image)
            for region in page.regions if self._shows_regions else ():
                painter.setPen(QColor.fromHsv(HUES.get(region.label, 0), 220, 190))
                painter.setBrush(QColor.fromHsv(HUES.get(region.label, 0), 220, 230, 18))
                painter.drawRect(_rectangle(region.bbox))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
            for place in self.highlights:
                if place.page == page.index:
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
