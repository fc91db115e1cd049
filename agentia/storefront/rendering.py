from django.forms.renderers import TemplatesSetting

FormRenderer = TemplatesSetting


def page_context(request):
    return {}
