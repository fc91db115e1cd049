from django.utils.deprecation import MiddlewareMixin


class PreviewMiddleware(MiddlewareMixin):
    pass
