from django.contrib import admin
from django.urls import include, path

from agentia.storefront import views
from catalog.views import picture_upload

urlpatterns = [
    path("", include("agentia.storefront.pages.urls")),
    path("policies/<slug:slug>/", views.policy, name="policy"),
    path("admin/pictures/", admin.site.admin_view(picture_upload.upload), name="upload_picture"),
]
