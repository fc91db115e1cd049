"""What a member of staff may grant to an agent or a program, within her own permissions."""

READ, PROPOSE, SHIP, STOCK, CLIENTS = "read", "propose", "ship", "stock", "clients"

#: Each scope, with what it allows in the words of the person who grants it.
SCOPES = {
    READ: "Read orders, products and reports, with clients’ details masked",
    PROPOSE: "Ask for changes, which wait for your approval",
    SHIP: "Ship orders without asking",
    STOCK: "Adjust stock and add draft products without asking",
    CLIENTS: "See clients’ names, addresses and phone numbers",
}
DEFAULT = (READ, PROPOSE)
