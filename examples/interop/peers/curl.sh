#!/bin/sh
# curl against the server, trusting its certificate. Arguments are passed on.
exec curl --disable --silent --show-error --fail --noproxy '*' --cacert "$VERDICTS_OUT/cert.pem" "$@" "https://127.0.0.1:$PORT/"
