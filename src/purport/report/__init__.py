"""A collection as one HTML file that opens offline, and its charts for notebooks.

The scripts in `static` draw every chart and the map, here and in the web app.
"""

from purport.report.html_report import html, write
from purport.report.notebook import (
    Chart,
    breakdown_chart,
    concept_chart,
    heat_map,
    map_chart,
    size_chart,
    summary_html,
    tree_chart,
    trend_chart,
)

__all__ = [
    "Chart",
    "breakdown_chart",
    "concept_chart",
    "heat_map",
    "html",
    "map_chart",
    "size_chart",
    "summary_html",
    "tree_chart",
    "trend_chart",
    "write",
]
