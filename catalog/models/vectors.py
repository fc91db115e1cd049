"""What the search's model has made of the catalogue. `agentia index` can make it all again."""

from django.db import models


class VectorSpace(models.Model):
    """The one row that says which model made the vectors, and how current they are."""

    model_name = models.TextField(unique=True)
    #: Turns the model's own vectors into the shorter ones that are kept.
    projection = models.BinaryField()
    #: The products are embedded as of this revision of the change log. -1 until all have been.
    revision = models.BigIntegerField(default=-1)
    #: Goes up with each write, and marks that write's vectors.
    serial = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.model_name


class Vector(models.Model):
    values = models.BinaryField()
    serial = models.BigIntegerField(db_index=True)

    class Meta:
        abstract = True
        default_permissions = ()


class WordVector(Vector):
    word = models.CharField(max_length=40, primary_key=True)

    def __str__(self) -> str:
        return self.word


class ProductVector(Vector):
    # No foreign key: a product may be deleted while it is being embedded.
    product_id = models.BigIntegerField(primary_key=True)

    def __str__(self) -> str:
        return str(self.product_id)
