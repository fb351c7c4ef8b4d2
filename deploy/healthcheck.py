"""The container's health check, for `rung serve` and `rung runner` alike. It reads the address from RUNG_BIND."""

import http.client
import os
import ssl
import sys

host, _, port = os.environ["RUNG_BIND"].rpartition(":")
# On Linux, a connection to 0.0.0.0 or :: reaches this machine.
host = host.strip("[]") or "0.0.0.0"
if certificate := os.environ.get("RUNG_RUNNER_CERTIFICATE"):
    # The runner must show its own certificate, whichever name and authority that has.
    tls = ssl.create_default_context(cafile=certificate)
    tls.check_hostname, tls.verify_flags = False, ssl.VERIFY_X509_PARTIAL_CHAIN
    connection = http.client.HTTPSConnection(host, int(port), timeout=8, context=tls)
else:
    connection = http.client.HTTPConnection(host, int(port), timeout=8)
connection.request("GET", "/healthz", headers={"Authorization": f"Bearer {os.environ.get('RUNG_RUNNER_TOKEN', '')}"})
response = connection.getresponse()
print(response.read().decode())
sys.exit(response.status != 200)
