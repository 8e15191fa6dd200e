corella_library(comms
  SOURCES connection.cpp event_loop.cpp http_server.cpp json_line.cpp socks5.cpp
          stratum/codec.cpp stratum/dialect.cpp stratum/grin_dialect.cpp stratum/pool_end.cpp
          stratum/tari_dialect.cpp tls.cpp worker_protocol.cpp
  USES corella::pow corella::config Boost::headers)
