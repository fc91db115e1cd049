"""What becomes of an uploaded picture: its pixels, the memory it may take, and its files."""

import errno
import io
import os
import zlib
from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageChops, PngImagePlugin

from agentia.operations.queue import drain
from catalog import photos, picture_files, resizing
from catalog.models import Photo, Product


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    return lambda: {f"photos/{path.name}" for path in tmp_path.glob("media/photos/*")}


@pytest.fixture
def upload(load, edit):
    load("Handle,Title,Variant Price\ncoat,Coat,10\n")
    url = f"/admin/catalog/product/{Product.objects.get().pk}/change/"
    return lambda data: edit(url, new_photos=[SimpleUploadedFile("photo", data)])


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def shown(client):
    return Image.open(io.BytesIO(client.get(Photo.objects.get().file.url).getvalue()))


def blank_png(width, height):
    """Returns a transparent PNG without ever holding its pixels."""
    file, packer = io.BytesIO(b"\x89PNG\r\n\x1a\n"), zlib.compressobj(1)
    file.seek(0, os.SEEK_END)
    size = width.to_bytes(4) + height.to_bytes(4)
    PngImagePlugin.putchunk(file, b"IHDR", size + bytes([8, 6, 0, 0, 0]))
    rows = b"".join(packer.compress(bytes(1 + 4 * width)) for _ in range(height))
    PngImagePlugin.putchunk(file, b"IDAT", rows + packer.flush())
    PngImagePlugin.putchunk(file, b"IEND", b"")
    return file.getvalue()


def test_a_16_bit_png_stays_mid_grey(upload, file, client):
    upload(file("grey16.png"))
    assert all(110 < value < 140 for value in shown(client).convert("RGB").getpixel((5, 5)))


def test_a_heic_photo_arrives_upright_and_without_metadata(upload, file, client):
    upload(file("sideways.heic"))
    image = shown(client)
    assert (image.format, image.size, dict(image.getexif())) == ("WEBP", (64, 128), {})
    assert min(image.getpixel((32, 20))) > 240 and image.getpixel((32, 100))[0] < 20
    with pytest.raises(ValidationError, match="not a whole"):
        picture_files.render(file("sideways.heic")[:-40])


def test_scaling_in_strips_leaves_no_seam(monkeypatch):
    monkeypatch.setattr(resizing, "STRIP_PIXELS", 40_000)
    stripes = Image.frombytes("L", (1, 301), bytes(n * 97 % 256 for n in range(301)))
    image = stripes.resize((4700, 301))
    small = resizing._open(saved(image)).convert("L")
    whole = image.resize(small.size, Image.Resampling.LANCZOS)
    assert ImageChops.difference(small, whole).getextrema()[1] <= 1


def test_a_palette_keeps_its_colours_and_transparency():
    image = Image.new("P", (8, 8), 1)
    image.putpalette([0, 0, 0, 200, 0, 0])
    image.putpixel((0, 0), 0)
    opened = resizing._open(saved(image, transparency=0))
    assert (opened.getpixel((0, 0))[3], opened.getpixel((4, 4))) == (0, (200, 0, 0, 255))


def test_the_largest_png_fits_the_cap_and_one_that_cannot_is_refused():
    assert list(picture_files.render(blank_png(7070, 7070))) == [360, 720, 1200, 2000]
    with pytest.raises(ValidationError, match="too much memory"):
        picture_files.render(saved(Image.new("1", (40_000_000, 1)), compress_level=1))


def test_a_full_disk_leaves_no_half_picture(upload, stored, monkeypatch, client, owner):
    picture, save = saved(Image.new("RGB", (500, 50), "navy")), FileSystemStorage._save

    def fill_up(storage, name, content):
        if "-360" in name:
            return save(storage, name, content)
        save(storage, name, ContentFile(content.read(10)))
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patched:
        patched.setattr(FileSystemStorage, "_save", fill_up)
        answer = upload(picture)
    page = owner.get(answer.url) if answer.status_code == 302 else answer
    assert "could not be stored: No space left on device" in page.text
    assert (stored(), Photo.objects.count()) == (set(), 0)
    upload(picture)
    assert shown(client).convert("RGB").size == (500, 50)


def test_files_go_with_the_last_photo_that_shows_them(
    upload, stored, owner, django_capture_on_commit_callbacks
):
    def delete(model, pk):
        with django_capture_on_commit_callbacks(execute=True):
            owner.post(f"/admin/catalog/{model}/{pk}/delete/", {"post": "yes"})
        drain()

    upload(saved(Image.new("RGB", (500, 50))))
    photo = Photo.objects.get()
    Photo.objects.create(product=photo.product, file=photo.file.name)
    assert len(stored()) == 2
    delete("photo", photo.pk)
    assert stored() == {photo.file.name}
    delete("product", photo.product_id)
    assert stored() == set()


def test_deleting_files_reads_only_the_photos_that_have_them(upload, django_assert_num_queries):
    with django_assert_num_queries(1) as asked:
        photos.delete_unused(["photos/gone-500.webp", "photos/gone-360.webp"])
    assert '"file" IN (' in asked[0]["sql"]


def test_a_copy_that_two_older_pictures_shared_goes_with_one_of_them(upload):
    product = Product.objects.get()
    for name in ("a", "a", "b"):
        copies = {"360": "photos/small", "500": f"photos/{name}"}
        Photo.objects.create(product=product, file=copies["500"], renditions=copies)
    import_module("catalog.migrations.0008_unshare_photo_copies").unshare_copies(apps, None)
    assert [len(photo.renditions) for photo in Photo.objects.all()] == [2, 2, 1]


def test_pruning_deletes_only_old_files_that_no_photo_shows(upload, stored, run):
    upload(saved(Image.new("RGB", (500, 50))))
    shown_files = stored()
    for name in (*shown_files, default_storage.save("photos/old.webp", ContentFile(b"x"))):
        os.utime(default_storage.path(name), (0, 0))
    default_storage.save("photos/new.webp", ContentFile(b"x"))
    assert "found: 1" in run("prune_photos", "--dry-run")
    assert "deleted: 1" in run("prune_photos")
    assert stored() == {*shown_files, "photos/new.webp"}
