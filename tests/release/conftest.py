from ..workbook.conftest import contents  # noqa: F401
