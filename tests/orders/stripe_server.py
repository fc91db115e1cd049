"""The few Stripe endpoints that the shop calls, on loopback, for the real SDK to talk to."""

import hmac
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from django.db import connections
from django.test import Client

KEY, SECRET = "sk_test_loopback", "whsec_loopback"


def deliver(kind, subject, *, secret=SECRET, age=0):
    body = json.dumps({"object": "event", "type": kind, "data": {"object": subject}})
    at = int(time.time()) - age
    digest = hmac.new(secret.encode(), f"{at}.{body}".encode(), "sha256").hexdigest()
    headers = {"Stripe-Signature": f"t={at},v1={digest}"}
    client = Client(enforce_csrf_checks=True)
    return client.post("/payments/stripe/", body, "application/json", headers=headers).status_code


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stripe, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if not url.path.startswith("/v1/"):
            return self.reply(200, "<title>Pay</title><link rel=icon href=data:,>", "text/html")
        form = dict(parse_qsl(body or url.query))
        stripe.calls.append((self.command, url.path, form, self.headers["Idempotency-Key"]))
        stripe.in_transaction |= stripe.shop_connection.in_atomic_block
        if self.headers["Authorization"] != f"Bearer {KEY}":
            return self.reply(401, '{"error": {}}')
        status, answer = stripe.answer(
            self.command, url.path, form, self.headers["Idempotency-Key"]
        )
        self.reply(status, json.dumps(answer))

    do_POST = do_GET

    def reply(self, status, text, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Stripe-Should-Retry", str(status == 500).lower())
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


class Stripe(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.sessions, self.refunds, self.calls, self.answered = {}, [], [], {}
        #: Statuses for the next POSTs. A 5xx does its work first, like an answer that is lost.
        self.trouble = []
        self.shop_connection, self.in_transaction = connections["default"], False
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def answer(self, method, path, form, key):
        if method == "GET" and path == "/v1/refunds":
            own = [r for r in self.refunds if r["payment_intent"] == form["payment_intent"]]
            return 200, {"object": "list", "data": own, "has_more": False}
        if method == "GET":
            return 200, self.sessions[path.split("/")[-1]]
        with self.lock:
            status = self.trouble.pop(0) if self.trouble else 200
            if status != 400 and key not in self.answered:
                self.answered[key] = self.create(path, form)
        error = {"error": {"type": "invalid_request_error", "code": "balance_insufficient"}}
        return status, self.answered[key] if status == 200 else error

    def create(self, path, form):
        if path.endswith("/expire"):
            session = self.sessions[path.split("/")[-2]]
            session["status"] = "expired"
            return session
        if path == "/v1/refunds":
            self.refunds.append(
                {
                    "id": f"re_{len(self.refunds)}",
                    "object": "refund",
                    "status": "succeeded",
                    "payment_intent": form["payment_intent"],
                    "amount": int(form["amount"]),
                    "metadata": {"refund": form["metadata[refund]"]},
                }
            )
            return self.refunds[-1]
        assert 1800 <= int(form["expires_at"]) - time.time() <= 86400
        name = f"cs_{len(self.sessions)}"
        self.sessions[name] = {
            "id": name,
            "object": "checkout.session",
            "url": f"{self.url}/pay/{name}",
            "status": "open",
            "payment_status": "unpaid",
            "payment_intent": None,
            "client_reference_id": form["client_reference_id"],
            "amount_total": int(form["line_items[0][price_data][unit_amount]"]),
        }
        return self.sessions[name]

    def pay(self, name="cs_0"):
        session = self.sessions[name]
        session |= {"status": "complete", "payment_status": "paid", "payment_intent": f"pi_{name}"}
        return session
