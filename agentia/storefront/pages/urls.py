from django.urls import path

from agentia.storefront.pages import views

urlpatterns = [
    path("", views.home, name="home"),
    path("pages/<slug:slug>/", views.page, name="page"),
    path("preview/<int:page_id>/", views.preview, name="page_preview"),
]
