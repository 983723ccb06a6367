"""`export --gradebook`: from overall ranks to points in a course system's own file."""
