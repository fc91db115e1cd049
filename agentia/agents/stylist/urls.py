from django.urls import path

from agentia.agents.stylist import views
from shop import ways

when_on = ways.needs("stylist")

urlpatterns = [
    path("stylist/", when_on(views.page), name="stylist"),
    path("stylist/log", when_on(views.log), name="stylist_log"),
    path("stylist/message", when_on(views.message), name="stylist_message"),
    path("stylist/stop", when_on(views.stop), name="stylist_stop"),
    path("stylist/outcome", when_on(views.outcome), name="stylist_outcome"),
    path("stylist/clear", when_on(views.clear), name="stylist_clear"),
]
