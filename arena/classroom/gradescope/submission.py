"""Makes a bot of the one submission that Gradescope hands to an autograder."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from arena.classroom.grading.entrants import Candidate, candidate_at
from arena.intake.download import Submission
from arena.intake.expectations import Expectations
from arena.intake.members import write_folder
from arena.intake.platforms import NO_PLATFORM, Label
from arena.intake.reader import Reader
from arena.intake.readiness import make_ready
from arena.intake.roster import Entrant
from arena.intake.unpacking import unpack
from arena.intake.verdicts import NotReadyError, Verdict

NAME = "submission"


def take_submission(uploaded: Path, folder: Path, expected: Expectations) -> Candidate:
    """Unpacks it into the new `folder`, by the rules of `arena import`."""
    entrant, notes = Entrant(NO_PLATFORM, NAME, NAME, NAME), list[str]()
    try:
        with closing(Reader()) as reader, reader.submission():
            files = unpack(Submission([(Label(NO_PLATFORM, NAME, NAME), uploaded)]), notes)
            write_folder(files, folder)
            make_ready(folder, files, expected.manifest, notes)
    except NotReadyError as error:
        return Candidate(replace(entrant, verdict=error.verdict, reason=error.reason), None)
    except OSError as error:
        reason = f"It cannot be read: {error.strerror}. Submit it again."
        return Candidate(replace(entrant, verdict=Verdict.UNREADABLE, reason=reason), None)
    return candidate_at(replace(entrant, notes=tuple(notes)), folder)
