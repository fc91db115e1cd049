from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentia.agents.evaluation import running
from agentia.agents.evaluation.cases import Example, read_cases, read_tasks
from agentia.agents.evaluation.sandbox import scratch_shop
from agentia.agents.evaluation.search import running as searching
from agentia.agents.evaluation.search import scoring

SPLITS = {"all": (False, True), "tuning": (False,), "held-out": (True,)}


class Command(BaseCommand):
    help = "Measure how well a model shops with the tools, or how well the search finds pieces."
    requires_system_checks = []  # they would read this shop's database

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--mode", choices=("both", "planning", "task", "search"), default="both")
        add(
            "--provider",
            choices=("gemini", "openai", "scripted"),
            default=running.default_provider(),
            help="the stylist's by default; scripted checks the cases and asks no model",
        )
        add("--model", default=settings.STYLIST_MODEL, help="the stylist's by default")
        add("--temperature", type=float, help="for an OpenAI-compatible model")
        add("--split", choices=SPLITS, default="all")
        add("--only", default="", metavar="TEXT", help="cases with this in their name or group")
        add("--cases", type=Path, metavar="PATH", help="a folder; for search, a file")
        add("--output", type=Path, default=settings.DATA_DIR / "evals", metavar="FOLDER")
        add("--resume", action="store_true", help="reuse the answers that the output folder holds")
        add(
            "--catalogue",
            default="demo",
            help="for search: demo, shop (this one, whose log keeps no trace) or a product file",
        )
        add("--misses", action="store_true", help="for search: list what each case got wrong")

    def handle(self, **options: Any) -> None:
        if options["mode"] == "search":
            self.score_search(**options)
        else:
            self.score_model(**options | {"cases": options["cases"] or settings.ASSETS / "evals"})

    def score_search(
        self, *, catalogue: str, cases: Path | None, split: str, only: str, **options: Any
    ) -> None:
        file = None if catalogue in ("demo", "shop") else Path(catalogue)
        if file and not file.is_file():
            raise CommandError(f"There is no file {file}. Give a product file, demo or shop.")
        cases = cases or settings.ASSETS / "evals" / "search" / f"{Path(catalogue).stem}.toml"
        if not cases.is_file():
            raise CommandError(f"There is no file {cases}. Name a file of cases with --cases.")
        run = searching.Run(cases, file, SPLITS[split], only)
        if catalogue == "shop":
            results, rows = searching.execute(run)
        else:
            with scratch_shop(demo=not file) as process:
                results, rows = process.submit(searching.execute, run).result()
        misses = scoring.misses(results, rows) if options["misses"] else ()
        self.stdout.write("\n".join([*misses, *scoring.summary(results)]))

    def score_model(self, **options: Any) -> None:
        run = self.prepare(**options)
        try:
            with scratch_shop() as process:
                summary, sound = process.submit(running.execute, run).result()
        except KeyboardInterrupt:
            raise CommandError("Stopped. To go on, run again with --resume.") from None
        self.stdout.write(f"{summary}The full report is {run.output / 'report.md'}")
        if not sound:
            raise CommandError("Some cases no longer fit the tools. The report names them.")

    def prepare(
        self, *, mode: str, split: str, only: str, cases: Path, output: Path, **options: Any
    ) -> running.Run:
        def chosen(example: Example) -> bool:
            named = only.casefold() in f"{example.group} {example.name}".casefold()
            return named and example.held_out in SPLITS[split]

        run = running.Run(
            cases=list(filter(chosen, read_cases(cases))) if mode != "task" else [],
            tasks=list(filter(chosen, read_tasks(cases))) if mode != "planning" else [],
            output=output,
            **{name: options[name] for name in ("provider", "model", "temperature", "resume")},
        )
        if not run.cases and not run.tasks:
            raise CommandError(f"No case in {cases}/planning or {cases}/tasks matches.")
        running.check_provider(run.provider)
        try:
            output.mkdir(parents=True, exist_ok=True)
            (output / "report.md").unlink(missing_ok=True)  # or it would pass for this run's
        except OSError as error:
            raise CommandError(f"Cannot write to {output}: {error.strerror}.") from error
        return run
