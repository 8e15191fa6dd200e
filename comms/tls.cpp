#include "comms/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <cstdlib>

#include "platform/certificates.hpp"
#include "support/error.hpp"

namespace corella::tls {
namespace {

SSL_CTX* make_context() {
  // It would look for one where the machine that built it keeps its own.
  OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  SSL_CTX* const context = SSL_CTX_new(TLS_client_method());
  if (context == nullptr || SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) != 1) {
    throw Error{Fault::system, "OpenSSL cannot start. Check that memory is free."};
  }
  if (const char* const folder = std::getenv("SSL_CERT_DIR"))
    SSL_CTX_load_verify_dir(context, folder);
  if (const char* const file = std::getenv("SSL_CERT_FILE")) {
    SSL_CTX_load_verify_file(context, file);
  } else {
    platform::add_system_authorities(SSL_CTX_get_cert_store(context));
  }
  ERR_clear_error();
  return context;
}

Bytes fingerprint_of(const X509* certificate) {
  Bytes digest(EVP_MAX_MD_SIZE);
  unsigned size = 0;
  X509_digest(certificate, EVP_sha256(), digest.data(), &size);
  digest.resize(size);
  return digest;
}

}  // namespace

SSL_CTX* client_context() {
  static SSL_CTX* const context = make_context();
  return context;
}

void prepare(SSL* session, const Destination& destination) {
  std::string host = destination.address.host;
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1) return;
  if (SSL_set1_host(session, host.c_str()) != 1 ||
      SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host.data()) !=
          1) {
    throw Error{Fault::usage, "TLS cannot use the host name \"{}\". Check --pool.", host};
  }
}

std::optional<std::string> objection_to(SSL* session, const Destination& destination) {
  const X509* const certificate = SSL_get0_peer_certificate(session);
  if (certificate == nullptr) return "it showed no certificate";
  const Bytes fingerprint = fingerprint_of(certificate);
  if (destination.fingerprint) {
    if (fingerprint == *destination.fingerprint) return std::nullopt;
    return formatted(
        "its certificate's fingerprint is {}, not the pinned one. Ask the pool whether "
        "it changed before you update --tls-fingerprint",
        to_hex(fingerprint));
  }
  const long result = SSL_get_verify_result(session);
  if (result == X509_V_OK || !destination.checks_certificate) return std::nullopt;
  return formatted(
      "its certificate is not trusted ({}). Check the host name and this machine's "
      "clock; if the pool signs its own, confirm and pin it with --tls-fingerprint {}",
      X509_verify_cert_error_string(result), to_hex(fingerprint));
}

}  // namespace corella::tls
