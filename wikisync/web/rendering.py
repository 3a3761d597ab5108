"""The templates. They escape everything, and serve the app and the exported file alike."""

from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from wikisync.dynasties import TURNS
from wikisync.plan.draft import SKIP
from wikisync.plan.model import readable_time
from wikisync.plan.overruling import BY_HAND, overrulings
from wikisync.plan.rule_diff import unified
from wikisync.web import layout, pictures, typography
from wikisync.web.controls import with_controls
from wikisync.web.desk import GRID, place_of

_TEMPLATES = Environment(
    loader=ChoiceLoader([PackageLoader(x) for x in ("wikisync.web", TURNS.package) if x]),
    autoescape=True,
    extensions=["jinja2.ext.do"],
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    prose=with_controls,
    emphasised=typography.emphasised,
    readable_time=readable_time,
    edit_summary=typography.edit_summary,
)
_TEMPLATES.globals.update(
    lay_out=layout.lay_out,
    page_views=layout.page_views,
    line_view=layout.line_view,
    table_rows=layout.table_rows,
    pictures=pictures.pictures,
    PICTURE_BOX=f"0 0 {pictures.WIDTH} {pictures.HEIGHT}",
    charts=pictures.charts,
    CHART_BOX=f"0 0 {pictures.CHART_WIDTH} {pictures.CHART_HEIGHT}",
    unified=unified,
    SKIP=SKIP,
    MOVES=TURNS.moves,
    LABELS={option.name: option.label for option in TURNS.options},
    GRID=GRID,
    place_of=place_of,
    BY_HAND=BY_HAND,
    overrulings=overrulings,
)


def render(name: str, **values: Any) -> str:
    return _TEMPLATES.get_template(name).render(values)
