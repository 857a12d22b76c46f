"""The dialogs. None blocks: each is opened, and reports through a signal."""
