from django.urls import path
from django.views.generic import RedirectView

from agentia.accounts.views import account, auth, security

urlpatterns = [
    path("account/", account.overview, name="account"),
    path("account/login/", auth.login, name="login"),
    path("account/login/demo/<slug:role>/", auth.demo_login, name="demo_login"),
    path("account/login/passkey/", auth.passkey_login, name="passkey_login"),
    path("account/login/code/", auth.second_step, name="second_step"),
    path("account/login/set-up/", security.set_up, name="second_factor_setup"),
    path("account/register/", auth.register, name="register"),
    path("account/logout/", auth.logout, name="logout"),
    path("account/password/", account.password_change, name="password_change"),
    path("account/reset/", auth.password_reset, name="password_reset"),
    path(
        "account/reset/<slug:uidb64>/<slug:token>/",
        auth.ChoosePassword.as_view(),
        name="password_choose",
    ),
    path("account/confirm/", account.resend_confirmation, name="email_resend"),
    path("account/confirm/<str:token>/", account.confirm_email, name="email_confirm"),
    path("account/data/", account.download, name="account_download"),
    path("account/delete/", account.delete, name="account_delete"),
    path("account/passkeys/", security.security, name="security"),
    path("account/passkeys/add/", security.add_passkey, name="passkey_add"),
    path("account/passkeys/<int:passkey_id>/name/", security.rename_passkey, name="passkey_rename"),
    path(
        "account/passkeys/<int:passkey_id>/remove/", security.remove_passkey, name="passkey_remove"
    ),
    path("account/passkeys/require/", security.require_passkey, name="passkey_require"),
    path("account/passkeys/lost/", security.report_lost, name="passkey_lost"),
    path("account/authenticator/", security.add_app, name="app_add"),
    path("account/authenticator/remove/", security.remove_app, name="app_remove"),
    path("account/recovery-codes/", security.new_codes, name="recovery_codes"),
    path("account/staff-rule/", security.require_of_staff, name="staff_second_factor"),
    # The admin's own three would use the session, which signs nobody in here.
    path("admin/login/", RedirectView.as_view(pattern_name="login", query_string=True)),
    path("admin/logout/", auth.logout),
    path("admin/password_change/", RedirectView.as_view(pattern_name="password_change")),
]
