"""The `edgelayout` command."""

import atexit
import gc
import sys
from argparse import Namespace
from collections.abc import Sequence

from edgelayout.cli.arguments import SUFFIXES, parse_arguments
from edgelayout.cli.convert import Task, convert_file, describe
from edgelayout.cli.outputs import STANDARD_STREAM, Writer, identities, plan_outputs
from edgelayout.cli.progress import ProgressBar, report
from edgelayout.cli.streams import reserve_descriptors

INTERRUPTED = 130  # the status that a shell gives a command which Ctrl-C ended


def _convert_in_turn(options: Namespace) -> int:
    suffix = SUFFIXES[options.format]
    writer, failed, written = Writer(identities(options.files)), False, False
    try:
        targets = plan_outputs(options.files, options.output, suffix)
        # `draw` adds the page's number to the name, so its outputs are checked as they are written.
        for target in targets if options.format != "svg" else ():
            writer.check(target)
    except (ValueError, FileExistsError) as error:
        report(describe(error))
        return 2
    with ProgressBar(len(targets)) as bar:
        for path, target in zip(options.files, targets, strict=True):
            bar.begin(path.name)
            if written and target == STANDARD_STREAM and not suffix.endswith(".json"):
                writer.write(target, "\n")
            outcome = convert_file(Task(path, target, path.stem), options, writer, bar)
            bar.report(*outcome.faults, *outcome.notices)
            failed, written = failed or bool(outcome.faults), written or bool(outcome.written)
    return int(failed)


def main(arguments: Sequence[str] | None = None) -> int:
    if getattr(sys, "frozen", False):
        # A frozen app starts its workers by running itself. In one of those, this call does not return.
        import multiprocessing

        multiprocessing.freeze_support()
    reserve_descriptors()
    atexit.register(gc.freeze)  # Python's last collections would take a tenth of a short run
    try:
        options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
        if not options.is_corpus:
            return _convert_in_turn(options)
        from edgelayout.cli.corpus import convert_corpus

        return convert_corpus(options)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return 1  # the reader, such as `head`, has had enough
    except OSError as error:
        report(describe(error))
        return 1
