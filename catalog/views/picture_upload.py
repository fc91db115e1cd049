"""Takes a picture that staff have just chosen in a form, before the form is sent."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_POST

from catalog import picture_files, pictures
from webmcp import proof


@proof.exempt  # nothing shows the picture until a form that names it is saved
@require_POST
def upload(request: HttpRequest) -> JsonResponse:
    if not pictures.may_upload(request.user):
        raise PermissionDenied
    if not (file := request.FILES.get("file")):
        return JsonResponse({"error": "Choose a picture."}, status=400)
    try:
        picture = pictures.store(file.read(picture_files.MAX_FILE_BYTES + 1))
    except ValidationError as error:
        return JsonResponse({"error": f"{file.name}: {error.messages[0]}"}, status=400)
    return JsonResponse({"token": picture.token(), "url": picture.url, "name": picture.name})
