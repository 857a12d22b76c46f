"""Turns a result and a style into figures and sentences, with the builders that methods and aids share."""
