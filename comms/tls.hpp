#pragma once

#include <openssl/types.h>

#include <optional>
#include <string>

#include "comms/connection.hpp"

// Whom a TLS client trusts.
namespace corella::tls {

// TLS 1.2 or later, with the system's certificate authorities. Made once.
[[nodiscard]] SSL_CTX* client_context();

// Before the handshake.
void prepare(SSL* session, const Destination& destination);

// After it: why the server cannot be trusted, and what to do. Nothing may be sent until this
// passes.
[[nodiscard]] std::optional<std::string> objection_to(SSL* session, const Destination& destination);

}  // namespace corella::tls
