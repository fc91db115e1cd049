"""What each of the desk's buttons does: a form, and the service that the matching tool calls."""

from collections.abc import Callable
from typing import Any, NamedTuple

from agentia.staff.merchandising import forms
from agentia.staff.merchandising.services import changesets, commits, demo, staging
from webmcp.forms import Form


class Action(NamedTuple):
    form: type[Form]
    service: Callable[..., Any]
    done: str
    #: What an account that requires its passkey is asked, if the action is consequential.
    question: str = ""


ACTIONS = {
    "begin": Action(forms.BeginForm, changesets.begin, "The change set is open."),
    "resume": Action(forms.ChangeSetForm, changesets.resume, "The change set is open."),
    "price": Action(forms.PriceBoxForm, staging.stage_price, "The price is staged."),
    "markdown": Action(forms.MarkdownForm, staging.stage_markdown, "The markdown is staged."),
    "feature": Action(forms.FeaturedForm, staging.stage_featured, "The placement is staged."),
    "campaign": Action(forms.CampaignPageForm, staging.stage_campaign, "The campaign is staged."),
    "overrule": Action(forms.OverruleForm, staging.overrule, "Staged over the live value."),
    "unstage": Action(forms.UnstageForm, staging.unstage, "The change is unstaged."),
    "assume": Action(forms.SensitivityForm, staging.assume, "The assumption is saved."),
    "discard": Action(forms.SeenForm, changesets.discard, "The change set is discarded."),
    "request": Action(forms.RevisionForm, commits.request, "Approval is requested."),
    "approve": Action(
        forms.SeenForm,
        commits.approve,
        "You have approved this revision.",
        "Approve this revision?",
    ),
    "commit": Action(forms.SeenForm, commits.commit, "The change set is committed."),
    "rollback": Action(forms.CommitForm, commits.begin_rollback, "The rollback is staged."),
    "walk": Action(forms.StepForm, demo.walk, "The walkthrough has taken its step."),
    "reset": Action(
        Form, lambda actor: demo.reset(), "The demo is back at its start.", "Reset the demo?"
    ),
}
