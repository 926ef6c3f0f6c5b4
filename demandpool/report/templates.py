"""The HTML templates in this folder, which escape all that they are given."""

from typing import Any


def from_template(name: str, **values: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # slow to load

    pages = Environment(loader=PackageLoader("demandpool.report", "."), autoescape=True, undefined=StrictUndefined)
    return pages.get_template(name).render(values)
