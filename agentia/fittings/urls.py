from django.urls import path

from agentia.fittings import letters, views

urlpatterns = [
    path("fitting/", views.fitting, name="fitting"),
    path("fitting/<str:token>/", views.detail, name="fitting_detail"),
    path(f"fitting/<str:token>/{letters.FILE_NAME}", views.calendar_file),
]
