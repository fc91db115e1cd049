"""Pictures in S3-compatible storage, through boto3 to moto's server on loopback."""

import re

import boto3
import pytest
import requests
from moto.server import ThreadedMotoServer

from tests.operations.machines import Node

KEYS = {"aws_access_key_id": "sample", "aws_secret_access_key": "sample"}


@pytest.fixture
def endpoint():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    s3 = boto3.client("s3", endpoint_url=url, region_name="us-east-1", **KEYS)
    s3.create_bucket(Bucket="pictures")
    s3.put_bucket_policy(
        Bucket="pictures",
        Policy='{"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject",'
        ' "Resource": "arn:aws:s3:::pictures/*"}]}',
    )
    yield url
    server.stop()


def test_pages_show_pictures_from_the_bucket_and_the_policy_allows_them(endpoint, tmp_path):
    variables = {"AGENTIA_S3_BUCKET": "pictures", "AGENTIA_S3_ENDPOINT": endpoint}
    node = Node(tmp_path, **variables, **{key.upper(): value for key, value in KEYS.items()})
    try:
        page = node.start("demo").wait().get("/products/")
    finally:
        node.stop()
    picture = requests.get(re.search(rf'src="({endpoint}/[^"?]+)"', page.text)[1], timeout=60)
    assert picture.text.startswith("<svg")
    assert picture.headers["Cache-Control"] == "public, max-age=31536000"
    assert f"img-src 'self' {endpoint}" in page.headers["Content-Security-Policy"]
    assert not (tmp_path / "media").exists()
