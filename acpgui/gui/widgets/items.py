"""Short names for what Qt's item models pass around."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
