"""Every connection here goes to this file's own server: names are resolved by a stub."""

import io
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image

from agentia.operations.queue import drain
from catalog import picture_files
from catalog.models import Photo, Product
from catalog.transfer import download
from shop import outbound


def jpeg(size=(800, 400)):
    file, exif = io.BytesIO(), Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Sample Photographer"
    Image.new("RGB", size, "navy").save(file, "JPEG", exif=exif)
    return file.getvalue()


class Pictures(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.headers["Host"].partition(":")[0], self.path))
        inward = f"http://inner.example:{self.server.server_port}/good"
        target = {"/moved": "/good", "/round": "/round", "/inward": inward}.get(self.path)
        self.send_response(302 if target else 404 if self.path == "/gone" else 200)
        self.send_header("Location", target or "")
        self.end_headers()
        if self.path == "/slow":
            time.sleep(1)
        elif not target:
            self.wfile.write(
                {"/good": jpeg((40, 20)), "/huge": bytes(6000)}.get(self.path, b"text")
            )

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Pictures) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(outbound, "resolve", lambda host: ["127.0.0.1"])
        yield server
        server.shutdown()


@pytest.fixture
def public(monkeypatch):
    """Lets pictures.example pass for public, and no other name."""
    names = {"pictures.example": ["127.0.0.1"], "inner.example": ["127.0.0.1", "::ffff:127.0.0.1"]}
    monkeypatch.setattr(outbound, "resolve", names.__getitem__)
    monkeypatch.setattr(outbound, "is_public", lambda address: address == "127.0.0.1")


def file_with(server, path):
    url = f"http://pictures.example:{server.server_port}{path}"
    return f"Handle,Title,Variant Price,Image Src\ncoat,Coat,10,{url}\n"


def test_pictures_arrive_in_the_background_and_only_when_wanted(load, server, public, client):
    load(file_with(server, "/moved"), "--no-images")
    assert (drain(), server.seen) == (0, [])
    load(file_with(server, "/moved"))
    assert b".webp" not in client.get("/products/coat/").content
    drain()
    assert server.seen == [("pictures.example", "/moved"), ("pictures.example", "/good")]
    assert Photo.objects.get().file.url in client.get("/products/coat/").text
    load(file_with(server, "/moved"))
    assert drain() == 0


def test_a_name_that_leads_to_a_private_address_is_never_called(load, server):
    load(file_with(server, "/good"))
    drain()
    assert (Photo.objects.get().problem, server.seen) == ("The address is not public.", [])


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/inward", "not public"),
        ("/round", "redirects too often"),
        ("/gone", "answered 404"),
        ("/text", "not a whole JPEG"),
        ("/huge", "is over"),
        ("/slow", "in time"),
    ],
)
def test_a_failed_picture_leaves_the_product(load, server, public, monkeypatch, path, reason):
    monkeypatch.setattr(picture_files, "MAX_FILE_BYTES", 5000)
    monkeypatch.setattr(download, "SECONDS", 0.2 if path == "/slow" else 20)
    load(file_with(server, path))
    drain()
    assert reason in Product.objects.get(published=True).photos.get().problem
    assert ("inner.example", "/good") not in server.seen


def test_uploads_become_upright_webp_without_metadata_and_can_be_ordered(load, edit, client):
    load("Handle,Title,Variant Price\ncoat,Coat,10\n")
    url = f"/admin/catalog/product/{Product.objects.get().pk}/change/"
    edit(url, new_photos=[SimpleUploadedFile(f"{n}.jpg", jpeg((800, n))) for n in (400, 100)])
    first, second = Photo.objects.all()
    assert (list(first.renditions), list(second.renditions)) == (["360", "400"], ["100"])
    with default_storage.open(first.file.name) as file:
        assert b"Sample Photographer" not in file.read()
        assert (Image.open(file).format, Image.open(file).size) == ("WEBP", (400, 800))
    edit(url, photos__0__position=9)
    page = client.get("/products/coat/").text
    assert page.index(second.file.url) < page.index(first.file.url)


def test_an_upload_that_is_no_picture_is_refused(load, edit):
    load("Handle,Title,Variant Price\ncoat,Coat,10\n")
    url = f"/admin/catalog/product/{Product.objects.get().pk}/change/"
    refused = edit(url, new_photos=[SimpleUploadedFile("cut.jpg", jpeg()[:900])])
    assert "cut.jpg: That is not a whole JPEG" in refused.text
    assert not Photo.objects.exists()
