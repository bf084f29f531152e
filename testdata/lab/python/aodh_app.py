"""Aodh's API without Gnocchi, which Aodh asks about each alarm on a metric.

The stand-in has Gnocchi's aggregation methods, and takes any query.
"""
from types import SimpleNamespace

from aodh.api import app
from aodh.api.controllers.v2.alarm_rules import gnocchi

METHODS = ["mean", "sum", "last", "max", "min", "std", "median", "first", "count", *(f"{n}pct" for n in range(1, 100))]
METHODS += [f"rate:{method}" for method in METHODS]

gnocchi.client = SimpleNamespace(Client=lambda *args, **kwargs: SimpleNamespace(
    capabilities=SimpleNamespace(list=lambda: {"aggregation_methods": METHODS}),
    aggregates=SimpleNamespace(fetch=lambda **query: None),
))
application = app.build_wsgi_app()
