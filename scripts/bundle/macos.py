"""The macOS bundle: what Finder knows of the application and of the documents it opens."""

from scripts.bundle import PROJECT_MIME_TYPE

IDENTIFIER = "org.acpgui.acpgui"
_PROJECT_TYPE = "org.acpgui.project"
_TABLE_ENDINGS = ["xlsx", "xlsm", "xls", "xlsb", "ods", "csv", "tsv", "txt", "dat", "sav", "zsav"]


def property_list(version: str) -> dict[str, object]:
    return {
        # PyInstaller would infer these two from either program, and the console one has no place in the Dock.
        "CFBundleExecutable": "acpgui",
        "LSBackgroundOnly": False,
        "CFBundleVersion": version,
        "CFBundleDevelopmentRegion": "en",
        "CFBundleLocalizations": ["en", "fr"],  # or the system's own dialogs stay in English
        "LSApplicationCategoryType": "public.app-category.education",
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": _PROJECT_TYPE,
                "UTTypeDescription": "acpgui project",
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeTagSpecification": {"public.filename-extension": ["acp"], "public.mime-type": PROJECT_MIME_TYPE},
            }
        ],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": "acpgui project",
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [_PROJECT_TYPE],
            },
            {
                "CFBundleTypeName": "Table",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",  # accepts a drop, and leaves the double click to the spreadsheet
                "CFBundleTypeExtensions": _TABLE_ENDINGS,
            },
        ],
    }
