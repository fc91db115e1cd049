"""What each of the desk's buttons does: a form, and the service that the matching tool calls."""

from collections.abc import Callable
from typing import Any, NamedTuple

from agentia.merchandising import forms
from agentia.merchandising.services import commits, demo, staging
from webmcp.forms import Form


class Action(NamedTuple):
    form: type[Form]
    service: Callable[..., Any]
    done: str


def _unsigned(service: Callable[..., Any]) -> Callable[..., Any]:
    """For a service that does not record who called it."""
    return lambda *, actor, **values: service(**values)


ACTIONS = {
    "begin": Action(forms.BeginForm, staging.begin, "The change set is open."),
    "resume": Action(forms.ChangeSetForm, _unsigned(staging.resume), "The set is open again."),
    "price": Action(forms.PriceForm, staging.stage_price, "The price is staged."),
    "markdown": Action(forms.MarkdownForm, staging.stage_markdown, "The markdown is staged."),
    "feature": Action(forms.FeaturedForm, staging.stage_featured, "The placement is staged."),
    "campaign": Action(forms.CampaignForm, staging.stage_campaign, "The campaign is staged."),
    "overrule": Action(forms.OverruleForm, staging.overrule, "Staged over the live value."),
    "unstage": Action(forms.UnstageForm, _unsigned(staging.unstage), "The change is unstaged."),
    "assume": Action(forms.SensitivityForm, _unsigned(staging.assume), "The assumption is saved."),
    "discard": Action(forms.SeenForm, _unsigned(staging.discard), "The change set is discarded."),
    "request": Action(forms.RevisionForm, _unsigned(commits.request), "Approval is requested."),
    "approve": Action(forms.SeenForm, commits.approve, "You have approved this revision."),
    "commit": Action(forms.SeenForm, commits.commit, "The change set is committed."),
    "rollback": Action(forms.CommitForm, commits.begin_rollback, "The rollback is staged."),
    "walk": Action(forms.StepForm, demo.walk, "The walkthrough has taken its step."),
    "reset": Action(Form, _unsigned(demo.reset), "The demo is back at its start."),
}
