"""What the desk's results hold, for MCP's output schemas and the API's document."""

from webmcp.output import MONEY, URL, Schema, described, mapping, nullable, one_of

PERCENT = nullable(float)
OTHERS = [{"changesetId": int, "title": str}]
CAMPAIGN = {"name": str, "starts": str, "ends": str}
STATUS = one_of("draft", "requested", "approved")
PRICE_OR_PLACEMENT = Schema(type=["string", "boolean"])
CHANGE = {
    "kind": str,
    "productId": str,
    "before": PRICE_OR_PLACEMENT,
    "beforeTo": MONEY,
    "after": PRICE_OR_PLACEMENT,
    "afterTo": MONEY,
}
LINE = {
    **CHANGE,
    **CAMPAIGN,
    "margin": PERCENT,
    "breakEven": {"percent": int, "units": int},
    "blocked": bool,
    "reason": str,
}
VIOLATION = {
    "rule": str,
    "severity": str,
    "productId": str,
    "price": MONEY,
    "margin": PERCENT,
    "cost": MONEY,
    "floor": MONEY,
    "variants": str,
    "variantIds": [int],
    "nearestAllowed": MONEY,
    "message": str,
}
FORECAST = {
    "assumption": str,
    "sensitivity": float,
    "days": float,
    "revenueBefore": MONEY,
    "expectedRevenue": MONEY,
    "marginBefore": PERCENT,
    "marginAfter": PERCENT,
}
COMMIT = {
    "commitId": int,
    "title": str,
    "at": str,
    "stagedBy": str,
    "approvedBy": str,
    "changeCount": int,
    "campaign": CAMPAIGN,
    "rollsBack": int,
    "rolledBackBy": int,
    "partlyRolledBack": bool,
}
PRODUCT = {
    "productId": str,
    **dict.fromkeys(["price", "priceTo", "campaignPrice", "campaignPriceTo"], MONEY),
    "cost": nullable(MONEY),
    **dict.fromkeys(["costTo", "floor", "bestPrice"], MONEY),
    "margin": PERCENT,
    "stock": nullable(int),
    "sold": int,
    "weeksOfCover": nullable(int),
    "seller": str,
    "featured": bool,
    "campaignFeatured": bool,
}
STANDING = {
    "changesetId": int,
    "revision": int,
    "status": STATUS,
    "valid": bool,
    "blocked": int,
    "warned": int,
}
OUTCOME = {**STANDING, "total": int, "violations": [VIOLATION]}
STAGED = {"change": nullable(LINE), **OUTCOME}

SUMMARY = {
    **dict.fromkeys(["shop", "currency", "now", "weekday", "timeZone"], str),
    "products": int,
    "sellers": mapping(int),
    "unitsInStock": int,
    "stockAtCost": MONEY,
    "weeks": int,
    "unitsSold": int,
    "revenue": MONEY,
    "runningCampaigns": int,
    "changeset": nullable({"changesetId": int, "title": str, "revision": int, "status": STATUS}),
    "otherChangesets": OTHERS,
}
POLICIES = {
    "minMarginPercent": float,
    "block": [str],
    "warn": [str],
    **dict.fromkeys(["sellerBands", "campaigns", "approval"], str),
}
PRODUCTS = {"products": [PRODUCT], "total": int}
CAMPAIGNS = {"campaigns": [{**CAMPAIGN, "status": str, "pieces": int}], "total": int}
HISTORY = {"commits": [COMMIT], "commit": COMMIT, "changes": [CHANGE], "total": int}
BEGUN = {"changesetId": int, "revision": int, "replaces": str}
CHANGESET = {
    **STANDING,
    "revision": nullable(int),
    "title": str,
    "goal": str,
    "forecast": FORECAST,
    "changes": [LINE],
    "total": int,
    "otherChangesets": OTHERS,
}
VALIDATED = {**OUTCOME, "forecast": FORECAST}
REQUESTED = {**STANDING, "approvalUrl": described(URL, "For a remote caller: the desk's page.")}
COMMITTED = {"commitId": int, "revision": int, "total": int, "campaign": CAMPAIGN}
