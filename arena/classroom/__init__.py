"""From bots and a rubric to marks, feedback and a filled gradebook."""
