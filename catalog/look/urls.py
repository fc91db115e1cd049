from django.urls import path

from catalog.look import views

urlpatterns = [
    path("look/<slug:digest>.css", views.stylesheet, name="look_stylesheet"),
    path("look/<slug:digest>.svg", views.monogram, name="look_monogram"),
    path("favicon.ico", views.favicon, name="favicon"),
]
