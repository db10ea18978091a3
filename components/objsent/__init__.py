"""What are people talking about, and how do they feel about each thing?"""

from objsent.aggregation.aggregate import aggregate
from objsent.aggregation.tally import Tally
from objsent.errors import InputError
from objsent.loading import load

__all__ = ["InputError", "Tally", "aggregate", "load"]
