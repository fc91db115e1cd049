"""The stockroom: deliveries, counts, suppliers' sheets and drafts."""
