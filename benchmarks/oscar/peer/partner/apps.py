from oscar.apps.partner import apps


class Partner(apps.PartnerConfig):
    name = "peer.partner"
