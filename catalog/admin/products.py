"""Products, with their variants and photos."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Min, OuterRef, Q, QuerySet, Subquery, Sum
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

from catalog import bulk, handles
from catalog.admin import customs, photo_rows, photos, price_history
from catalog.admin.collection_picks import PickActions, PickedFilter
from catalog.admin.colorways import ColorwayActions
from catalog.admin.deleting import WarnsBeforeDeleting
from catalog.admin.omissions import OmissionFilter
from catalog.admin.preorders import take_preorders
from catalog.admin.tax import TaxActions
from catalog.admin.translations import ProductTranslationInline, WithTranslations
from catalog.admin.variant_rows import VariantInline, VariantRows
from catalog.bulk import batches
from catalog.models import Photo, Product, Variant
from catalog.models.products import GIFT_CARD_VARIANT
from catalog.services import details, photo_colors, publishing, slugs
from catalog.services.spelling import OPTION_NAMES, OPTIONS, respell
from catalog.shelf.pieces import DETAILS
from catalog.tasks import queue_pictures
from catalog.transfer.exporting import product_rows
from shop import money
from shop.admin.base import ShopAdmin, TableInline, save_edits
from webmcp.spreadsheets import csv_response, xlsx_response

FILING = {"brand", "category", "gender"}


class ProductForm(forms.ModelForm):
    new_photos = photos.PhotosField(
        label="Add photos",
        required=False,
        help_text="Several at once, up to 20 MB each. Location and camera data are removed.",
    )

    class Meta:
        widgets = {"tags": forms.Textarea({"rows": 3, "class": "vLargeTextField"})}
        labels = {name: f"Option {n}" for n, name in enumerate(OPTION_NAMES, 1)}

    def clean_slug(self) -> str:
        """Put back the vowel signs that the page drops when it makes a slug from the name."""
        slug, whole = self.cleaned_data["slug"], handles.slugify(self.cleaned_data.get("name", ""))
        return whole if not self.instance.pk and slug == handles.without_marks(whole) else slug


@admin.register(Product)
class ProductAdmin(
    ColorwayActions, PickActions, TaxActions, WarnsBeforeDeleting, WithTranslations, ShopAdmin
):
    form = ProductForm
    inlines = [VariantInline, photo_rows.PhotoInline]
    translation_inline = ProductTranslationInline
    list_display = ["picture", "name", "brand", "category", "gender", "price", "units", "published"]
    list_display_links = ["name"]
    list_filter = [
        "published",
        "featured",
        "gender",
        "category",
        "brand",
        PickedFilter,
        OmissionFilter,
        customs.CustomsFilter,
    ]
    list_select_related = ["brand", "category"]
    list_per_page = 50
    ordering = ["-pk"]
    search_fields = ["name", "slug", "brand__name", "tags", "variants__sku"]
    prepopulated_fields = {"slug": ["name"]}
    actions = [
        "publish",
        "unpublish",
        "add_to_collection",
        "remove_from_collection",
        "for_women",
        "for_men",
        "for_all",
        "vouch_for_reductions",
        "link_colors",
        "unlink_colors",
        "set_customs",
        "export",
        "export_xlsx",
    ]
    own_transactions = [*actions, "delete_selected"]
    actions = [*actions, take_preorders]  # type: ignore[list-item]
    vouch_for_reductions = price_history.vouch_for_reductions
    set_customs = customs.set_customs
    save_on_top = True
    readonly_fields = ["other_colors"]
    fieldsets = [
        (
            None,
            {"fields": ["name", "slug", ("published", "featured"), "description", "new_photos"]},
        ),
        (
            "Filing",
            {
                "fields": [
                    "brand",
                    "category",
                    "gender",
                    "keep_filing",
                    "tags",
                    "tax_class",
                    "gift_card",
                ]
            },
        ),
        (
            "Details",
            {
                "fields": [*DETAILS, "size_system"],
                "classes": ["collapse"],
                "description": "These are read from the description. One that you change "
                "stays as you leave it, whatever is imported later.",
            },
        ),
        (
            "Colours sold as separate products",
            {"fields": ["other_colors", "colorway_group"], "classes": ["collapse"]},
        ),
        (
            "Customs",
            {
                "fields": customs.FIELDS,
                "classes": ["collapse"],
                "description": "For exports. Left empty, the country is that of its Origin "
                "detail, and otherwise both are its category’s.",
            },
        ),
        (
            "Options",
            {
                "fields": OPTION_NAMES,
                "description": "Filters and agents understand options named Size and Colour. "
                "Barcode, pre-orders and tax are on each variant’s own page.",
            },
        ),
    ]

    Media = TableInline.Media

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        own = Variant.objects.filter(product=OuterRef("pk")).order_by().values("product")
        products = super().get_queryset(request).prefetch_related("photos")
        return products.annotate(
            lowest=Subquery(own.annotate(n=Min("price")).values("n")),
            held=Subquery(own.filter(tracked=True).annotate(n=Sum("stock")).values("n")),
        )

    def picture(self, product: Product) -> str:
        return photo_rows.thumbnail(next((p for p in product.photos.all() if p.file), None))

    @admin.display(ordering="lowest")
    def price(self, product: Any) -> str | None:
        return None if product.lowest is None else money.display(product.lowest)

    @admin.display(description="stock", ordering="held", empty_value="not tracked")
    def units(self, product: Any) -> int | None:
        return product.held

    def view_on_site(self, product: Product) -> str | None:
        return product.get_absolute_url() if product.published else None

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (self.has_change_permission(request) or self.has_add_permission(request)):
            return super().changeform_view(request, *args, **kwargs)
        with photos.preparing(request.FILES.getlist("new_photos")):
            return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Product, form: Any, change: bool) -> None:
        if change and FILING.intersection(form.changed_data):
            obj.keep_filing = True
            form.changed_data.append("keep_filing")
        self._follow_description(obj, form)
        save_edits(obj, form)
        if change:
            slugs.record_change(obj, former=form.initial["slug"])

    def _follow_description(self, product: Product, form: Any) -> None:
        """Note which details were corrected, and read the others from a changed description."""
        stored = Product.objects.filter(pk=product.pk).first() or Product()
        details.note_corrections(stored, {*DETAILS, "size_system"}.intersection(form.changed_data))
        edited = {"description": product.description} if "description" in form.changed_data else {}
        values = details.following(stored, edited) | {"corrected_details": stored.corrected_details}
        for name, value in values.items():
            if value != getattr(product, name):
                setattr(product, name, value)
                form.changed_data.append(name)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        if isinstance(formset, VariantRows):
            formset.save_rows(by=request.user)
            return
        edited = formset.save(commit=False)
        for photo in formset.deleted_objects:
            photo.delete()
        for photo, photo_form in zip(edited, formset.saved_forms, strict=True):
            save_edits(photo, photo_form)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        product = form.instance
        with photo_colors.following_renames(product):
            super().save_related(request, form, formsets, change)
        photos.add_photos(product, form.cleaned_data["new_photos"])
        if product.gift_card:
            product.variants.update(**GIFT_CARD_VARIANT)
        edits = {name for rows in formsets for row in rows for name in row.changed_data}
        edits.update(form.changed_data)
        if edits & {"brand", "category", *OPTION_NAMES, *OPTIONS}:
            respell(Q(product=product))
        if product.published and product.variants.filter(price=0).exists():
            self.message_user(request, f"{product} is on sale for nothing.", messages.WARNING)

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        """Log a single product. `delete_queryset` logs its own, since its job may be refused."""
        return [] if isinstance(queryset, QuerySet) else super().log_deletions(request, queryset)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Product]) -> None:
        """Take the products off sale at one moment, and delete them in short transactions."""
        products = list(queryset)
        with bulk.Job("Deleting products", by=request.user) as job:
            for product in bulk.in_batches(queryset):
                job.set(product, published=False)
                job.delete(product)
        for batch in batches.batched(products, batches.MAX_ROWS):
            super().log_deletions(request, batch)  # type: ignore[arg-type]

    def _set(self, request: HttpRequest, products: QuerySet[Product], **values: Any) -> None:
        count = bulk.update("Changing products", products, **values)
        self.message_user(request, f"Changed {count:,} of the products.")

    @admin.action(description="Publish", permissions=["change"])
    def publish(self, request: HttpRequest, products: QuerySet) -> None:
        if free := products.filter(lowest=0).count():
            message = f"Left out {free:,} with a price of zero. Give them a price first."
            self.message_user(request, message, messages.WARNING)
        self.message_user(request, f"Changed {publishing.publish(products):,} of the products.")

    @admin.action(description="Make drafts", permissions=["change"])
    def unpublish(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        self._set(request, products, published=False)

    @admin.action(description="File under Women", permissions=["change"])
    def for_women(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        self._set(request, products, gender="Women", keep_filing=True)

    @admin.action(description="File under Men", permissions=["change"])
    def for_men(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        self._set(request, products, gender="Men", keep_filing=True)

    @admin.action(description="File under both Women and Men", permissions=["change"])
    def for_all(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        self._set(request, products, gender="", keep_filing=True)

    @admin.action(description="Export as Shopify CSV", permissions=["change"])
    def export(self, request: HttpRequest, products: QuerySet[Product]) -> StreamingHttpResponse:
        chosen = Product.objects.filter(pk__in=products.values("pk"))
        return csv_response("products.csv", product_rows(chosen))

    @admin.action(description="Export for Excel", permissions=["change"])
    def export_xlsx(self, request: HttpRequest, products: QuerySet) -> StreamingHttpResponse:
        chosen = Product.objects.filter(pk__in=products.values("pk"))
        return xlsx_response("products.xlsx", product_rows(chosen))


class FetchedFilter(admin.SimpleListFilter):
    title = parameter_name = "state"
    STATES = {
        "shown": ~Q(file=""),
        "waiting": Q(waiting=True),
        "failed": ~Q(problem=""),
        "unfetched": Q(file="", waiting=False, problem=""),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.capitalize()) for name in self.STATES]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Photo]) -> QuerySet[Photo]:
        return queryset.filter(self.STATES.get(self.value() or "", Q()))


@admin.register(Photo)
class PhotoAdmin(ShopAdmin):
    list_display = ["picture", "product", "position", "color", "alt", "state"]
    list_display_links = ["product"]
    list_filter = [FetchedFilter]
    list_select_related = ["product"]
    ordering = ["-product", "position", "pk"]
    search_fields = ["product__name", "product__slug"]
    form = photo_rows.PhotoForm
    fields = ["product", "picture", "color", "alt", "position", "source_url", "state"]
    readonly_fields = ["product", "picture", "source_url", "state"]
    actions = own_transactions = ["fetch"]
    Media = TableInline.Media

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # they are uploaded on their product's page

    def picture(self, photo: Photo) -> str:
        return photo_rows.thumbnail(photo)

    def state(self, photo: Photo) -> str:
        return photo_rows.state(photo) or "Shown."

    def save_model(self, request: HttpRequest, obj: Photo, form: Any, change: bool) -> None:
        save_edits(obj, form)

    @admin.action(description="Fetch the missing pictures", permissions=["change"])
    def fetch(self, request: HttpRequest, chosen: QuerySet[Photo]) -> None:
        count = queue_pictures(list(chosen.values_list("pk", flat=True)))
        self.message_user(request, f"Fetching {count:,} in the background.")
