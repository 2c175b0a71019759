"""SQLite through SQLAlchemy: tables, migrations and the public views."""
