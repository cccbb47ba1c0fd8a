"""What session 12 teaches with: pictures of a SQLite database."""

from bootcamp.kit.durable.pictures import draw_bytes, draw_table

__all__ = ["draw_bytes", "draw_table"]
