def test_an_action_on_a_malformed_id_is_a_bad_request(staff):
    for path in ("orders/order", "catalog/product", "catalog/policy", "accounts/signin"):
        form = {"action": "delete_selected", "_selected_action": "x"}
        assert staff.client.post(f"/admin/{path}/", form).status_code == 400
