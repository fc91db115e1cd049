"""Where the well-known carriers show a parcel."""

import re
from urllib.parse import quote

from shop.folding import fold

#: Each carrier's page, and its names without case, accents, spaces or signs.
PAGES = {
    "https://www.dhl.com/global-en/home/tracking.html?submit=1&tracking-id={}": "dhl",
    "https://www.dhl.de/de/privatkunden/pakete-empfangen/verfolgen.html?piececode={}": "dhlpaket",
    "https://www.deutschepost.de/de/s/sendungsverfolgung.html?piececode={}": "deutschepost",
    "https://www.ups.com/track?tracknum={}": "ups unitedparcelservice",
    "https://www.fedex.com/fedextrack/?trknbr={}": "fedex federalexpress",
    "https://tools.usps.com/go/TrackConfirmAction?tLabels={}": (
        "usps uspostalservice unitedstatespostalservice"
    ),
    "https://www.royalmail.com/track-your-item#/tracking-results/{}": "royalmail",
    "https://www.parcelforce.com/track-trace?trackNumber={}": "parcelforce",
    "https://www.evri.com/track/parcel/{}": "evri",
    "https://www.poste.it/cerca/index.html#/risultati-spedizioni/{}": "posteitaliane posteit sda",
    "https://vas.brt.it/vas/sped_det_show.hsm?referer=sped_numspe_par.htm&Nspediz={}": (
        "brt bartolini"
    ),
    "https://gls-group.eu/EU/en/parcel-tracking?match={}": "gls generallogisticssystems",
    "https://gls-group.com/IT/it/servizi-online/ricerca-spedizioni.html?match={}&type=NAT": (
        "glsitaly glsitalia"
    ),
    "https://tracking.dpd.de/status/en_US/parcel/{}": "dpd",
    "https://track.dpd.co.uk/search?reference={}": "dpduk dpdlocal",
    "https://www.laposte.fr/outils/suivre-vos-envois?code={}": "colissimo laposte",
    "https://www.chronopost.fr/tracking-no-cms/suivi-page?listeNumerosLT={}": "chronopost",
    "https://www.correos.es/es/es/herramientas/localizador/envios/detalle?tracking-number={}": (
        "correos"
    ),
    "https://s.correosexpress.com/SeguimientoSinCP/search?n={}": "correosexpress",
    "https://www.seur.com/livetracking/?segOnlineIdentificador={}": "seur",
    "https://service.post.ch/ekp-web/ui/entry/search/{}": (
        "swisspost postch schweizerischepost postesuisse lapostesuisse postasvizzera"
    ),
    "https://www.post.at/s/sendungsdetails?snr={}": (
        "austrianpost osterreichischepost oesterreichischepost postat"
    ),
    "https://www.tnt.com/express/en_gb/site/shipping-tools/tracking.html?searchType=con&cons={}": (
        "tnt"
    ),
    "https://www.canadapost-postescanada.ca/track-reperage/en#/search?searchFor={}": (
        "canadapost postescanada"
    ),
    "https://auspost.com.au/mypost/track/details/{}": "australiapost auspost",
}
#: Offered to staff as they type. Each finds its page.
NAMES = (
    *("Australia Post", "Austrian Post", "BRT", "Canada Post", "Chronopost", "Colissimo"),
    *("Correos", "Correos Express", "Deutsche Post", "DHL", "DHL Paket", "DPD", "DPD UK", "Evri"),
    *("FedEx", "GLS", "GLS Italy", "Parcelforce", "Poste Italiane", "Royal Mail", "SEUR"),
    *("Swiss Post", "TNT", "UPS", "USPS"),
)
_BY_NAME = {name: page for page, names in PAGES.items() for name in names.split()}


def tracking_link(carrier: str, number: str) -> str:
    """Return the carrier's page for a parcel, or nothing if the carrier is not known.

    The longest run of whole words that names a carrier counts: "DHL Paket" before "DHL".
    """
    words = re.findall(r"[a-z]+", fold(carrier))
    runs = ["".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]
    name = max((run for run in runs if run in _BY_NAME), key=len, default="")
    number = "".join(number.split())
    if not (name and re.fullmatch(r"[A-Za-z0-9.-]+", number)):
        return ""
    return _BY_NAME[name].format(quote(number))
