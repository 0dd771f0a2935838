#!/bin/sh
# One verified handshake with the server, and all that OpenSSL says of it. Arguments are passed on.
exec openssl s_client -connect "127.0.0.1:$PORT" -CAfile "$VERDICTS_OUT/cert.pem" -verify_ip 127.0.0.1 -verify_return_error "$@" </dev/null 2>&1
