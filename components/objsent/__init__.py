"""What are people talking about, and how do they feel about each thing?"""

import os

from objsent.aggregation.aggregate import aggregate
from objsent.aggregation.ontology import Ontology
from objsent.aggregation.tally import Tally
from objsent.errors import InputError
from objsent.loading import load
from objsent.report.notebook import render
from objsent.report.page import write_report

# Or ONNX Runtime, which is imported later, reports usage to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["InputError", "Ontology", "Tally", "aggregate", "load", "render", "write_report"]
