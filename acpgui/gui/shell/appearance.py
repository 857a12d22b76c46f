"""Puts the whole application in a language and a theme."""

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from acpgui.base.messages import LANGUAGES, Message, set_language
from acpgui.gui.widgets.look import theme

THEMES = {"light": Message("Light"), "dark": Message("Dark")}
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


def apply_language(code: str | None) -> None:
    """None follows the system."""
    spoken = (name.partition("-")[0] for name in QLocale.system().uiLanguages())
    code = code or next((each for each in spoken if each in LANGUAGES), "en")
    set_language(code)
    system = QLocale.system()
    locale = system if system.name().startswith(code) else QLocale(code)
    locale.setNumberOptions(QLocale.NumberOption.OmitGroupSeparator)
    QLocale.setDefault(locale)
    application = QApplication.instance()
    assert application is not None
    translator = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(translator)
    if code != "en" and translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)


def apply_theme(name: str | None) -> None:
    """None follows the system."""
    QApplication.setPalette(QPalette())
    QApplication.styleHints().setColorScheme(_SCHEMES.get(name or "", Qt.ColorScheme.Unknown))
    if name is not None and theme().dark != (name == "dark"):  # this desktop has no such scheme of its own
        QApplication.setPalette(palette := _palette(name == "dark"))
        if name == "dark":  # an empty box would vanish
            palette.setColor(QPalette.ColorRole.Base, QColor("#565C66"))
            QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]


def _palette(dark: bool) -> QPalette:
    window, base, ink, grey = (
        ("#2B2F36", "#1E2126", "#E6E8EB", "#9AA1AA") if dark else ("#EFEFEF", "#FFFFFF", "#1F2328", "#6A7078")
    )
    palette, roles = QPalette(QColor(window), QColor(window)), QPalette.ColorRole
    colours = {roles.Base: base, roles.ToolTipBase: base, roles.PlaceholderText: grey, roles.Highlight: "#2A7AB9"}
    colours |= {roles.HighlightedText: "#FFFFFF", roles.Link: "#56B4E9" if dark else "#0072B2", roles.ToolTipText: ink}
    for role, colour in colours.items():
        palette.setColor(role, QColor(colour))
    for role in (roles.WindowText, roles.Text, roles.ButtonText):
        palette.setColor(role, QColor(ink))
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#80868F"))
    return palette
