"""The teacher's own Canvas or Moodle file, with one column filled in."""
