"""The plugin: it adds one provider to Processing, and takes it away again."""

from __future__ import annotations

from qgis.core import QgsApplication

from .algorithms.provider import AirshedProvider


class AirshedPlugin:
    def __init__(self) -> None:
        self.provider: AirshedProvider | None = None

    def initProcessing(self) -> None:
        if self.provider is None:
            self.provider = AirshedProvider()
            QgsApplication.processingRegistry().addProvider(self.provider)
            self.provider.add_chains()

    def initGui(self) -> None:
        self.initProcessing()

    def unload(self) -> None:
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(self.provider)
            self.provider = None
