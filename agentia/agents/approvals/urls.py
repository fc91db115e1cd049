from django.urls import path

from agentia.agents.approvals import views

urlpatterns = [path("approve/<str:key>/", views.approval, name="approval")]
