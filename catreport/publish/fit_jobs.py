"""One report's models, comparisons and tables of the data, from their datasets to their numbers."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from catreport.coding.focus import requests_about
from catreport.coding.imputation_plan import imputation_plan
from catreport.coding.plan import Plan
from catreport.coding.planning import plan_model
from catreport.data.completing import Filling, completed
from catreport.data.correlated_sample import correlated_sample
from catreport.data.dataset import Dataset
from catreport.data.described_sample import grouped_sample
from catreport.data.sample import Sample
from catreport.data.sampling import draw_sample, shared_samples
from catreport.errors import InputError, Problem, listing
from catreport.publish import digests
from catreport.publish.cache import Cache
from catreport.publish.executors import Executor
from catreport.publish.failures import CheckFailed, MissingInput, WorkerLost, combined, is_fatal, public_reason
from catreport.publish.project import Datasets, Project
from catreport.publish.request import BuildRequest, Progress
from catreport.publish.results_file import decode
from catreport.publish.tasks import fit_comparison, fit_model, impute, tabulate_characteristics, tabulate_correlations
from catreport.results.file_format import FORMAT, Results
from catreport.results.plots import Plots

Subject = tuple[str, str]  # a section of the config, such as "models", and a name
Submission = Callable[[Executor, list[Plan]], Future[bytes]]


@dataclass(frozen=True)
class FitJob:
    key: str  # of all that the fit depends on, which is the plan and the software
    plans: list[Plan]  # none for a table
    submit: Submission


class FitJobs:
    """Plans everything when it is made, so that all mistakes are told at once and before any fit."""

    def __init__(self, request: BuildRequest, project: Project, datasets: Datasets, software: str) -> None:
        self._request, self._project, self._datasets, self._software = request, project, datasets, software
        self._jobs: dict[Subject, FitJob] = {}
        self._answers: dict[Subject, bytes | Future[bytes]] = {}
        self.errors: dict[Subject, Exception] = {}
        for name in project.config.models:
            self._plan(("models", name), self._model_job)
        for name in project.config.comparisons:
            if not self._lacks_a_model(name):
                self._plan(("comparisons", name), self._comparison_job)
        for name in project.config.descriptives:
            self._plan(("descriptives", name), self._descriptives_job)
        for name in project.config.correlations:
            self._plan(("correlations", name), self._correlations_job)
        self._stop_at_errors()
        self.keys = [job.key for job in self._jobs.values()]

    def start(self, executor: Executor, cache: Cache) -> None:
        copies: dict[Subject, list[Future[Filling]]] = {}
        for subject, job in self._jobs.items():
            if not self._request.force and (cached := cache.get(job.key)):
                self._answers[subject] = cached
            elif job.plans and (imputing := job.plans[0].sample.imputing):
                copies[subject] = [executor.submit(impute, job.plans, copy) for copy in range(imputing.copies)]
            else:
                self._answers[subject] = job.submit(executor, job.plans)
        for subject, drawn in copies.items():
            self._answers[subject] = self._pool(executor, self._jobs[subject], drawn)

    def _pool(self, executor: Executor, job: FitJob, copies: list[Future[Filling]]) -> Future[bytes]:
        """Planned again, since a coding may depend on the groups' sizes."""
        try:
            fillings = [copy.result() for copy in copies]
            samples = {plan.name: completed(plan.sample, fillings, plan.name) for plan in job.plans}
            return job.submit(executor, [self._plan_of(name, sample) for name, sample in samples.items()])
        except Exception as error:
            failed: Future[bytes] = Future()
            failed.set_exception(error)
            return failed

    @property
    def under_way(self) -> bool:
        return any(isinstance(answer, Future) and not answer.done() for answer in self._answers.values())

    def finish(self, group: dict[str, str], cache: Cache, progress: Progress) -> tuple[Results, dict[str, Plots]]:
        found: dict[str, dict[str, Any]] = {"models": {}, "comparisons": {}, "descriptives": {}, "correlations": {}}
        for section, name in list(self._jobs):
            key, answer = self._jobs.pop((section, name)).key, self._answers[section, name]  # and so goes the sample
            try:
                content = answer if isinstance(answer, bytes) else answer.result()
                if content is not answer:
                    cache.put(key, content)
                numbers = decode(content)
                if section == "models" and self._request.strict:
                    _require_checks(name, numbers["results"]["checks"])
                if section != "comparisons" or not self._lacks_a_model(name):
                    found[section][name] = numbers
                progress.step(f"{'Reused' if content is answer else 'Fitted'} {name}")
            except Exception as error:
                self._fail((section, name), error)
                progress.step(f"Failed {name}")
        self._stop_at_errors()
        results = Results(
            format=FORMAT,
            title=self._project.config.title,
            group=group,
            models={name: analysis["results"] for name, analysis in found["models"].items()},
            comparisons=found["comparisons"],
            descriptives=found["descriptives"],
            correlations=found["correlations"],
            failed={name: public_reason(error) for (_, name), error in self.errors.items()},
            provenance=self._project.provenance(self._datasets),
        )
        return results, {name: analysis["plots"] for name, analysis in found["models"].items()}

    def _plan(self, subject: Subject, job_for: Callable[[str], FitJob]) -> None:
        try:
            self._jobs[subject] = job_for(subject[1])
        except Exception as error:
            self._fail(subject, error)

    def _model_job(self, name: str) -> FitJob:
        spec = self._project.config.models[name]
        sample = draw_sample(self._dataset(spec.dataset), name, spec)
        return self._job([self._plan_of(name, sample)], lambda executor, plans: executor.submit(fit_model, *plans))

    def _comparison_job(self, name: str) -> FitJob:
        config = self._project.config
        comparison = config.comparisons[name]
        specs = {model: config.models[model] for model in comparison.models}
        samples = shared_samples(self._dataset(specs[comparison.models[0]].dataset), specs)
        plans, title = [self._plan_of(model, samples[model]) for model in specs], comparison.title
        return self._job(plans, lambda executor, plans: executor.submit(fit_comparison, title, plans), title)

    def _descriptives_job(self, name: str) -> FitJob:
        config = self._project.config
        sample = grouped_sample(self._dataset(config.descriptives[name].dataset), config, name)
        return self._table_job(tabulate_characteristics, sample)

    def _correlations_job(self, name: str) -> FitJob:
        config = self._project.config
        sample = correlated_sample(self._dataset(config.correlations[name].dataset), config, name)
        return self._table_job(tabulate_correlations, sample)

    def _table_job[Drawn](self, task: Callable[[Drawn], bytes], sample: Drawn) -> FitJob:
        key = digests.of_value((self._software, sample))
        return FitJob(key, [], lambda executor, _: executor.submit(task, sample))

    def _job(self, plans: list[Plan], submit: Submission, title: str | None = None) -> FitJob:
        if plans[0].sample.imputing:
            imputation_plan(plans)  # for its refusals, which come before any fit
        return FitJob(digests.of_value((self._software, title, plans)), plans, submit)

    def _dataset(self, name: str | None) -> Dataset:
        dataset = self._datasets[str(name)]
        if isinstance(dataset, InputError):
            raise dataset
        return dataset

    def _plan_of(self, name: str, sample: Sample) -> Plan:
        config = self._project.config
        requests = requests_about(config, name, self._project.quotations)
        return plan_model(name, sample, config.models[name], self._project.schemes, config.alpha, requests)

    def _lacks_a_model(self, comparison: str) -> bool:
        members = self._project.config.comparisons[comparison].models
        lost = [name for name in members if ("models", name) in self.errors]
        if lost and self._request.keep_going:
            message = f"The comparison '{comparison}' needs {listing(lost)}, which failed."
            self.errors["comparisons", comparison] = MissingInput(Problem(message, ("comparisons", comparison)))
        return bool(lost)

    def _fail(self, subject: Subject, error: Exception) -> None:
        if is_fatal(error):
            raise error
        if isinstance(error, InputError) and error not in self._datasets.values():
            error = type(error)(*(Problem(problem.message, problem.at or subject) for problem in error.problems))
        self.errors[subject] = WorkerLost(subject[1]) if isinstance(error, WorkerLost) else error

    def _stop_at_errors(self) -> None:
        hopeless = all(("models", name) in self.errors for name in self._project.config.models)
        if hopeless or (self.errors and not self._request.keep_going):
            raise combined(self.errors.values())


def _require_checks(name: str, checks: list[dict[str, Any]]) -> None:
    if failed := [check["name"] for check in checks if check["failed"]]:
        raise CheckFailed(
            f"The model '{name}' failed the check{'s' * (len(failed) > 1)} {listing(failed)}. "
            "To read why, build without --strict, into another folder."
        )
