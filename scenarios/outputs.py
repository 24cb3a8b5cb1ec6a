"""Where a command's results go: standard output, and the files that were asked for."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import reports
import testbed
from reports.terminal.screen import progress_bar, tell
from testbed.io.writing import (
    FIGURE_SUFFIXES,
    STANDARD_OUTPUT,
    VIDEO_SUFFIXES,
    Paths,
    check_outputs,
    check_suffix,
    check_table_name,
    write_text,
)
from testbed.model.run import Run

if TYPE_CHECKING:
    from testbed.experiments.findings import Findings
    from testbed.experiments.hunting import Hunt
    from testbed.experiments.studies import BreakingPoints, Study


@dataclass(frozen=True)
class Outputs:
    save: Path | None = None
    figure: Path | None = None
    html: Path | None = None
    overlay: Path | None = None

    def check(self, inputs: Paths, force: bool, others: Paths = ()) -> None:
        """Refuse now what could not be written after the long work."""
        check_outputs([*others, *astuple(self)], inputs, force)
        if self.figure:
            check_suffix(self.figure, FIGURE_SUFFIXES, "a figure")
        if self.overlay:
            check_suffix(self.overlay, VIDEO_SUFFIXES, "a video")

    def write(self, run: Run, force: bool, video: Path | None = None) -> None:
        """The quickest first, so that Ctrl-C costs the least."""
        pending = list(astuple(self))
        try:
            if self.save:
                testbed.save_run(run, self.save, force=force)
                tell(f"Wrote {self.save}")
            pending.remove(self.save)
            for each in (Outputs(figure=self.figure), Outputs(html=self.html)):
                each.draw(run, force, video)
                pending.remove(each.figure or each.html)
            if self.overlay:
                with progress_bar(self.overlay.name, len(run.frames)) as advance:
                    reports.write_overlay(
                        run, self.overlay, video=video, force=force, progress=advance
                    )
                tell(f"Wrote {self.overlay}")
        except KeyboardInterrupt:
            tell_unwritten(pending)
            raise

    def draw(
        self,
        result: Run | Study | BreakingPoints | Findings,
        force: bool,
        video: Path | None = None,
    ) -> None:
        """The figure and the page, which a study has too."""
        if self.figure:
            reports.write_figure(result, self.figure, force=force)
            tell(f"Wrote {self.figure}")
        if self.html:
            reports.write_page(result, self.html, video=video, force=force)
            tell(f"Wrote {self.html}")


@contextmanager
def saving_progress(total: int | None, out: object) -> Iterator[Callable[[int], None]]:
    """A bar for runs that are saved as they end."""
    try:
        with progress_bar("runs", total) as advance:
            yield advance
    except KeyboardInterrupt:
        tell(f"Stopped. The finished runs are in {out}, and the same command goes on from there.")
        raise


def tell_saved(result: Study | Hunt) -> None:
    reused = f"; {result.reused:,} were there already (--fresh repeats them)" * bool(result.reused)
    for line in (*result.notes, f"Every run is in {result.file}{reused}"):
        tell(line)


def tell_unwritten(paths: Paths) -> None:
    for path in filter(None, paths):
        tell(f"Stopped: {path} was not written.")


def csv_file(out: Path | None) -> Path | None:
    """The file that --out names, or None for standard output."""
    check_table_name(out)
    return None if out == STANDARD_OUTPUT else out


def write_csv(lines: Iterable[str], out: Path | None, force: bool) -> None:
    if out:
        write_text(out, lines, force=force)
        tell(f"Wrote {out}")
    else:
        sys.stdout.writelines(lines)
        sys.stdout.flush()


def users_output_aside() -> AbstractContextManager[object]:
    """Send what users' scripts and trackers print to standard error, clear of the result."""
    return redirect_stdout(sys.stderr)
