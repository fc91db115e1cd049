from django.urls import path

from agentia.storefront import views

urlpatterns = [
    path("", views.home, name="home"),
    path("policies/<slug:slug>/", views.policy, name="policy"),
]
