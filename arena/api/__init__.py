"""The use cases, and the trust rules that they keep. Every front end calls these.

Only the names that the package `arena` itself offers are public.
"""

from arena.packages import PACKAGES, require_own

require_own(*PACKAGES)
