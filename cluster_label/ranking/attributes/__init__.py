"""The kinds of attribute that items are ranked by. base.py says what each must do."""

from cluster_label.ranking.attributes.base import Attribute
from cluster_label.ranking.attributes.categories import Categories
from cluster_label.ranking.attributes.number import Budget, Number
from cluster_label.ranking.attributes.text import Text

__all__ = ["Attribute", "Budget", "Categories", "Number", "Text"]
