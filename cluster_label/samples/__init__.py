"""Small samples for the demo. All are fictional and model-written.

The articles were written one by one around three ambiguous queries: ウイルス, クラブ and 波. The restaurants
come from scripts/make-sample-restaurants. The survey's answers, by visitors to a seaside town, were written
around eleven subjects, and got their dates and ages at random, with a bias for the tables to find.
Any likeness to a real town, shop or product is chance. They show what the product does; they are no evidence
of how well it does it, and no source of advice.
"""

from pathlib import Path

DOCUMENTS = Path(__file__).with_name("documents.jsonl")
RESTAURANTS = Path(__file__).with_name("restaurants.jsonl")
SURVEY = Path(__file__).with_name("survey.csv")
